import { admittedTraffic } from '@/lib/policy/evaluator';
import { type Filter, ruleBlock } from '@/lib/policy/filter';
import { replyTo } from '@/lib/policy/findings/no-return-path';
import { groupBy } from '@/lib/policy/group-by';
import { portSet } from '@/lib/policy/port-set';
import { portProtocol } from '@/lib/policy/protocol';
import {
  type Direction,
  type Remote,
  remoteKey,
  type Rule,
  type Selector,
} from '@/lib/policy/rule';
import { amountsToInternet, sensitiveAmong } from '@/lib/policy/sensitive';
import { addressSet } from '@/lib/policy/sets/address-set';
import { trafficOf } from '@/lib/policy/sets/blocks';
import { type Service, servicesOf } from '@/lib/policy/sets/service-set';
import {
  subtractTraffic,
  type TrafficBlock,
  type TrafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';
import { chooseRemotes, type PeerGroup } from './choose-remotes';
import { type Conversation, serviceOf } from './conversation';

/** Traffic that no rule admits yet. */
export interface Need extends Conversation {
  readonly isAnswered: boolean;
}

export const OMISSIONS = {
  scan: 'It looks like a scan.',
  unanswered: 'Nothing answered it.',
  unspecific: 'Its ports were not recorded.',
  sensitive: 'It would open a sensitive port to the internet.',
} as const;

export interface ProposalInput<Given extends Need> {
  readonly needs: readonly Given[];
  readonly groups: readonly PeerGroup[];
  /** The group's present rules. Its addresses must hold those of `groups` too. */
  readonly filter: Filter;
  readonly isStateful: boolean;
  /** How many ranges a port group may hold. */
  readonly mostRanges: number;
}

export interface Proposal<Given extends Need> {
  /** One with several ranges needs a port group, which it does not name yet. */
  readonly rules: Rule[];
  readonly leftOut: { need: Given; reason: keyof typeof OMISSIONS }[];
  /** All that the rules newly admit, less the peers and services that were seen together. */
  readonly beyond: Record<Direction, TrafficSet>;
}

/** The rules admit every need that is not left out. */
export function propose<Given extends Need>(input: ProposalInput<Given>): Proposal<Given> {
  const { needs, groups, filter, isStateful, mostRanges } = input;
  const leftOut: Proposal<Given>['leftOut'] = [];
  const usable = needs.filter((need) => {
    const reason = omissionOf(need);
    if (reason) leftOut.push({ need, reason });
    return !reason;
  });

  const remotesByPeers = new Map<string, Remote[]>();
  const wanted = [
    ...groupBy(usable, (need) => `${sideOf(need)} ${need.places[0]}`).values(),
  ].flatMap((same) => {
    const [first] = same;
    const peers = addressSet(same.map(({ remote }) => remote));
    const remotes =
      remotesByPeers.get(peers.join()) ?? chooseRemotes(peers, first.remote.family, groups);
    remotesByPeers.set(peers.join(), remotes);

    const rules = remotes.map((remote) => ruleFor(first, remote));
    if (!rules.some((rule) => isExposing(rule, filter))) return rules;
    for (const need of same) leftOut.push({ need, reason: 'sensitive' });
    return [];
  });

  const merged = mergePorts(wanted, mostRanges);
  const all = isStateful
    ? merged
    : mergePorts([...merged, ...merged.flatMap((rule) => replyTo(rule) ?? [])], mostRanges);
  const rules = all.map((rule, index) => ({ ...rule, id: `proposed-${index}` }));

  const beyond = (direction: Direction): TrafficSet => {
    const seen = usable.filter((need) => need.direction === direction && need.shape === 'single');
    const known = [admittedTraffic(filter, direction), trafficOf(seen.map(seenBlock))];
    return subtractTraffic(admittedTraffic({ ...filter, rules }, direction), unionTraffic(known));
  };
  return { rules, leftOut, beyond: { ingress: beyond('ingress'), egress: beyond('egress') } };
}

/** A protocol that has neither ports nor messages is seen whole. */
export function seenBlock(need: Need): TrafficBlock {
  return {
    addresses: addressSet([need.remote]),
    services: servicesOf(ruleFor(need, { kind: 'anywhere' })),
  };
}

function omissionOf({
  shape,
  protocol,
  places,
  isAnswered,
}: Need): keyof typeof OMISSIONS | undefined {
  if (shape === 'scan') return 'scan';
  if (!isAnswered) return 'unanswered';
  // A rule takes protocol 0 for every protocol.
  const isVague = !protocol || (portProtocol(protocol) && places[0] === 0);
  return isVague ? 'unspecific' : undefined;
}

function sideOf({ direction, remote, protocol }: Need): string {
  return `${direction} ${remote.family} ${protocol}`;
}

function ruleFor(need: Need, remote: Remote): Rule {
  const { direction, protocol } = need;
  return {
    id: '',
    groupId: '',
    direction,
    family: need.remote.family,
    protocol,
    selector: selectorOf(serviceOf(need)),
    remote,
  };
}

function selectorOf(service: Service | undefined): Selector {
  if (service && 'type' in service) return { kind: 'icmp', type: service.type, code: service.code };
  if (service?.port === undefined) return { kind: 'all' };
  return {
    kind: 'ports',
    ports: portSet([{ min: service.port, max: service.port }]),
    portGroupId: null,
  };
}

function isExposing(rule: Rule, filter: Filter): boolean {
  const { addresses, services } = ruleBlock(rule, filter.addresses);
  return (
    rule.direction === 'ingress' &&
    sensitiveAmong(services).length > 0 &&
    amountsToInternet(addresses)
  );
}

/** Rules that differ only in their ports become one. */
function mergePorts(rules: readonly Rule[], mostRanges: number): Rule[] {
  const alike = groupBy(rules, ({ direction, family, protocol, remote, selector }) =>
    [
      direction,
      family,
      protocol,
      remoteKey(remote),
      selector.kind === 'ports' || JSON.stringify(selector),
    ].join(),
  );
  return [...alike.values()].flatMap((same) => {
    const ports = portSet(
      same.flatMap(({ selector }) => (selector.kind === 'ports' ? selector.ports : [])),
    );
    if (ports.length === 0) return same[0];
    return Array.from({ length: Math.ceil(ports.length / mostRanges) }, (_, part): Rule => {
      const some = portSet(ports.slice(part * mostRanges, (part + 1) * mostRanges));
      return { ...same[0], selector: { kind: 'ports', ports: some, portGroupId: null } };
    });
  });
}
