// The guard of a port with port security off, which has one only while operator rules bind it.
import type { Direction } from '@/lib/policy/rule';

import { commitFlow } from '../connection';
import type { Action, Flow } from '../flow';
import { THROUGH } from '../gate';
import { type Match, NEIGHBOUR_ADVERTISEMENT, NEIGHBOUR_SOLICITATION } from '../match';
import {
  dhcp,
  icmpv6,
  IPV6_MULTICAST,
  LISTENER_QUERY,
  LISTENER_REPORTS,
  ROUTER_ADVERTISEMENT,
  ROUTER_SOLICITATION,
} from '../pin';
import {
  ADMIT,
  ADMITTED,
  type Attachment,
  deliverTo,
  goTo,
  pass,
  PRIORITY,
  setObject,
  setStage,
  STAGE,
  SWITCHING,
  TABLE,
  TRACKED,
} from '../pipeline';
import { type Governed, inStage, judge, verdictFlows } from './above-groups';
import { setBit } from './lookup';
import { olderStreamFlows } from './older-streams';

const FAMILIES = [4, 6] as const;
const DISCOVERY = [NEIGHBOUR_SOLICITATION, NEIGHBOUR_ADVERTISEMENT];

/** Its frames prove nothing, so they go on as an unguarded port's do, which may not pose as a guest. */
export function passUnpinned(direction: Direction, attachment: Attachment): Action[] {
  if (direction === 'ingress') return pass(direction, attachment);
  return [
    { kind: 'forget-connection' },
    setObject(THROUGH),
    setStage(STAGE.arrived),
    goTo(TABLE.ports),
  ];
}

/** Without `sourceMac`, only for a bridge whose forwarding hands the answers to the guard. */
export function entranceFlow({ id, ofport }: Attachment, sourceMac?: string): Flow {
  return {
    table: TABLE.ports,
    priority: sourceMac ? PRIORITY.pinnedSource : PRIORITY.anySource,
    match: { reg6: 0, reg7: STAGE.arrived, inPort: ofport, untagged: true, sourceMac },
    actions: [setObject(id), setStage(STAGE.egress), goTo(TABLE.egress)],
  };
}

export function* unpinnedFlows(
  attachment: Attachment,
  mac: string,
  port: Governed,
): Generator<Flow> {
  const { id, ofport: inPort } = attachment;
  const flow = (priority: number, match: Match, actions: Action[] = []): Flow => {
    return { table: TABLE.ports, priority, match, actions };
  };
  const here = { reg6: id, reg7: STAGE.ingress };
  yield entranceFlow(attachment, mac);
  yield flow(PRIORITY.unpinned, { reg6: 0, reg7: STAGE.arrived, inPort });
  yield flow(PRIORITY.toMac, { reg7: SWITCHING, destinationMac: mac }, deliverTo(id));
  yield flow(PRIORITY.backToSender, { ...here, inPort });
  // A second tag would hide the packet from the rules.
  yield flow(PRIORITY.pinnedDestination, { ...here, untagged: true }, [goTo(TABLE.ingress)]);
  yield flow(PRIORITY.undeliverable, here);
  for (const direction of ['ingress', 'egress'] as const) {
    yield* verdictFlows(port, direction);
    yield* admitRest(port, direction);
  }
}

function* admitRest(port: Governed, direction: Direction): Generator<Flow> {
  const table = TABLE[direction];
  const flow = (priority: number, match: Match, actions: readonly Action[] = []): Flow => {
    return { table, priority, match: { reg6: port.id, ...match }, actions };
  };
  const untracked = STAGE[direction];
  const tracked = untracked + TRACKED;
  const onward = port.onward(direction);

  for (const match of housekeeping(port, direction)) {
    yield flow(PRIORITY.clientControl, { reg7: untracked, ...match }, onward);
  }
  // What is not IP, which no rule is about.
  if (!port.isQuarantined) yield flow(PRIORITY.defaultAllow, { reg7: untracked }, onward);
  yield flow(PRIORITY.drop, {});
  if (port.isUntracked) {
    yield flow(PRIORITY.statelessRule, { reg7: inStage(untracked, {}) }, [
      setBit('alone'),
      goTo(table),
    ]);
    return;
  }

  const asItself = [setBit('alone'), ...judge(port, { direction, view: 'packet' }, table)];
  const admitted = tracked + ADMITTED;
  for (const family of FAMILIES) {
    const ip = { family };
    yield flow(PRIORITY.track, { reg7: untracked, ip }, [
      setStage(tracked),
      { kind: 'track', zone: port.id, table },
    ]);
    // Such a port may see only one half of a connection, as a router does.
    yield flow(PRIORITY.askOperator, { reg7: tracked, connection: ['+trk', '+inv'], ip }, asItself);
    yield commitFlow(port.id, direction, family, onward);
  }
  yield* olderStreamFlows(port, direction);
  yield { ...flow(PRIORITY.pass, { reg7: admitted }, onward), table: TABLE.ingress };
  yield flow(PRIORITY.defaultAllow, { reg7: inStage(tracked, {}) }, ADMIT);
}

/** The same as passes a pinned port with no rule, from whatever address. */
function housekeeping({ isQuarantined }: Governed, direction: Direction): Match[] {
  const isIngress = direction === 'ingress';
  const messages = isIngress
    ? [...DISCOVERY, ROUTER_ADVERTISEMENT, LISTENER_QUERY].map(icmpv6)
    : [
        ...DISCOVERY.map((type) => ({ ...icmpv6(type), icmpCode: 0 })),
        ...[ROUTER_SOLICITATION, ...LISTENER_REPORTS].map((type) => ({
          ...icmpv6(type),
          destination: IPV6_MULTICAST,
        })),
      ];
  const leases = isQuarantined
    ? []
    : FAMILIES.map((family) => dhcp(family, isIngress ? 'server' : 'client'));
  return [{ arp: {} }, ...[...messages, ...leases].map((ip) => ({ ip }))];
}
