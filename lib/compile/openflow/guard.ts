import type { PortPolicy } from '@/lib/formats/port-security';
import type { Family } from '@/lib/policy/prefix';
import { icmpOf } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';

import { commitFlow } from './connection';
import type { Action, Flow } from './flow';
import { familiesOf, identitiesOf } from './identity';
import type { Match } from './match';
import { destinationPin, linkControl, sourcePin } from './pin';
import {
  ADMIT,
  ADMITTED,
  deliverTo,
  goTo,
  pass,
  PRIORITY,
  type Attachment,
  setStage,
  STAGE,
  SWITCHING,
  TABLE,
  TRACKED,
} from './pipeline';
import { ruleFlows } from './rules';
import { withoutConntrack } from './untracked';

/** All the flows of one object. Each matches its port, its MAC or its id, so none is another's. */
export function guardFlows(attachment: Attachment, policy: PortPolicy): Generator<Flow> {
  const flows = trackingFlows(attachment, policy);
  return policy.untracked ? withoutConntrack(flows) : flows;
}

export function* trackingFlows(attachment: Attachment, policy: PortPolicy): Generator<Flow> {
  const identities = identitiesOf(policy);
  const families = familiesOf(identities);
  yield* sourcePin(attachment, identities);
  yield dropFrom(attachment.ofport);
  yield* macFlows(policy.allowedMac, deliverTo(attachment.id));
  yield* destinationPin(attachment, identities);
  yield* linkControl(attachment, identities, policy);
  for (const direction of ['ingress', 'egress'] as const) {
    yield* judgement(attachment, policy, direction, families);
    for (const [index, rule] of policy.acl[direction].entries()) {
      for (const family of families)
        yield* ruleFlows(attachment, rule, { direction, index }, family);
    }
  }
}

/** Nothing leaves these ports, and nothing reaches the MAC or passes for it. */
export function* shutFlows(ofports: readonly number[], mac: string | null): Generator<Flow> {
  yield* ofports.map(dropFrom);
  if (mac !== null) yield* macFlows(mac, []);
}

function dropFrom(inPort: number): Flow {
  const match = { reg7: STAGE.arrived, inPort };
  return { table: TABLE.ports, priority: PRIORITY.unpinned, match, actions: [] };
}

function macFlows(mac: string, actions: Action[]): Flow[] {
  const table = TABLE.ports;
  const impostor = { reg7: STAGE.arrived, sourceMac: mac };
  return [
    { table, priority: PRIORITY.impostor, match: impostor, actions: [] },
    { table, priority: PRIORITY.toMac, match: { reg7: SWITCHING, destinationMac: mac }, actions },
  ];
}

/** What surrounds one direction's rules: conntrack before them, the default and verdict after. */
function* judgement(
  attachment: Attachment,
  policy: PortPolicy,
  direction: Direction,
  families: readonly Family[],
): Generator<Flow> {
  const table: number = TABLE[direction];
  const flow = (priority: number, match: Match, actions: readonly Action[] = []): Flow => {
    return { table, priority, match: { reg6: attachment.id, ...match }, actions };
  };
  const isIngress = direction === 'ingress';
  const untracked = STAGE[direction];
  const tracked = untracked + TRACKED;
  const admitted = tracked + ADMITTED;
  const track: Action[] = [setStage(tracked), { kind: 'track', zone: attachment.id, table }];
  const onward = pass(direction, attachment);
  const valid = ['+trk', '-inv'] as const;
  const hasStateless = policy.acl[direction].some(({ stateless }) => stateless);

  for (const family of families) {
    const ip = { family };
    yield flow(PRIORITY.track, { reg7: untracked, ip }, track);
    if (hasStateless) {
      const fragment = { family, fragment: 'yes' } as const;
      yield flow(PRIORITY.reassemble, { reg7: untracked, ip: fragment }, track);
    }
    if (isIngress && policy.allowIcmp) {
      const icmp = { family, original: { protocol: icmpOf(family) } };
      yield flow(PRIORITY.icmp, { connection: valid, ip: icmp }, ADMIT);
    }
    // Either stage can be admitted from either table, so all verdicts are carried out in one.
    yield commitFlow(attachment.id, direction, family, onward);
  }
  yield { ...flow(PRIORITY.pass, { reg7: admitted }, onward), table: TABLE.ingress };

  if (hasStateless) {
    yield flow(PRIORITY.reassemble, { reg7: tracked, connection: ['+trk', '+inv'] });
  }
  const opposite = goTo(isIngress ? TABLE.egress : TABLE.ingress);
  yield flow(PRIORITY.reply, { reg7: tracked, connection: ['+trk', '+rpl'] }, [opposite]);
  if ((isIngress ? policy.defaultIngress : policy.defaultEgress) === 'allow') {
    yield flow(PRIORITY.defaultAllow, { connection: valid }, ADMIT);
  }
  yield flow(PRIORITY.drop, {});
}
