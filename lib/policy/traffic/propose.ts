import { admittedTraffic } from '@/lib/policy/evaluator';
import { type Filter, ruleBlock, ruleTraffic } from '@/lib/policy/filter';
import { replyTo } from '@/lib/policy/findings/no-return-path';
import { groupBy } from '@/lib/policy/group-by';
import { portSet } from '@/lib/policy/port-set';
import { isPrivate } from '@/lib/policy/prefix';
import { portProtocol, TCP } from '@/lib/policy/protocol';
import {
  type Direction,
  type Remote,
  remoteKey,
  type Rule,
  type Selector,
} from '@/lib/policy/rule';
import { amountsToInternet, sensitiveAmong } from '@/lib/policy/sensitive';
import { addressSet } from '@/lib/policy/sets/address-set';
import { blocksMeet, joinBlocks, trafficOf } from '@/lib/policy/sets/blocks';
import { type Service, servicesOf } from '@/lib/policy/sets/service-set';
import {
  isNoTraffic,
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
  /** 0 if it is older than the watch, and nothing tells which end began it. */
  readonly connections: number;
  /** An operator rule allows or denies its replies, so a stateless group needs no rule for them. */
  readonly areRepliesDecided?: boolean;
}

/** A peer that gets no answer on this many TCP ports is scanning, and what it reaches less often than this are its finds. */
const SCANNING = { ports: 10, connections: 100 };

export const OMISSIONS = {
  scan: 'It looks like a part of a scan.',
  mid_stream: 'It was picked up in mid-stream, and may be the replies of another connection.',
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
  const scanners = scannersAmong(needs);
  const usable = needs.filter((need) => {
    const reason = omissionOf(need, scanners);
    if (reason) leftOut.push({ need, reason });
    return !reason;
  });

  const remotesByPeers = new Map<string, Remote[]>();
  const rulesFor = (same: readonly Need[]): Rule[] => {
    const [first] = same;
    if (!first) return [];
    const peers = addressSet(same.map(({ remote }) => remote));
    const remotes =
      remotesByPeers.get(peers.join()) ?? chooseRemotes(peers, first.remote.family, groups);
    remotesByPeers.set(peers.join(), remotes);
    return remotes.map((remote) => ruleFor(first, remote));
  };
  const wanted = [
    ...groupBy(usable, (need) => `${sideOf(need)} ${need.places[0]}`).values(),
  ].flatMap((same) => {
    const rules = rulesFor(same);
    if (!rules.some((rule) => isExposing(rule, filter))) return rules;
    for (const need of same)
      if (!isPrivate(need.remote)) leftOut.push({ need, reason: 'sensitive' });
    return rulesFor(same.filter(({ remote }) => isPrivate(remote)));
  });

  const merged = mergePorts(wanted, mostRanges);
  const all = isStateful
    ? merged
    : mergePorts([...merged, ...repliesFor(merged, usable, filter)], mostRanges);
  const admitted = {
    ingress: admittedTraffic(filter, 'ingress'),
    egress: admittedTraffic(filter, 'egress'),
  };
  const addsAnything = (rule: Rule): boolean =>
    !isNoTraffic(subtractTraffic(ruleTraffic(rule, filter.addresses), admitted[rule.direction]));
  const rules = all
    .filter(addsAnything)
    .map((rule, index) => ({ ...rule, id: `proposed-${index}` }));

  const beyond = (direction: Direction): TrafficSet => {
    const seen = usable.filter((need) => need.direction === direction && need.shape === 'single');
    const known = [admitted[direction], trafficOf(seen.map(seenBlock))];
    return subtractTraffic(admittedTraffic({ ...filter, rules }, direction), unionTraffic(known));
  };
  return { rules, leftOut, beyond: { ingress: beyond('ingress'), egress: beyond('egress') } };
}

function repliesFor(rules: readonly Rule[], needs: readonly Need[], filter: Filter): Rule[] {
  const open = needs.filter((need) => !need.areRepliesDecided);
  const bySide = groupBy(open, ({ direction }) => direction);
  const seen = new Map([...bySide].map(([side, same]) => [side, joinBlocks(same.map(seenBlock))]));
  const isAwaited = (rule: Rule): boolean => {
    const block = ruleBlock(rule, filter.addresses);
    return seen.get(rule.direction)?.some((each) => blocksMeet(each, block)) ?? false;
  };
  const awaited = open.length === needs.length ? rules : rules.filter(isAwaited);
  return awaited.flatMap((rule) => replyTo(rule) ?? []);
}

/** A protocol that has neither ports nor messages is seen whole. */
export function seenBlock(need: Need): TrafficBlock {
  return {
    addresses: addressSet([need.remote]),
    services: servicesOf(ruleFor(need, { kind: 'anywhere' })),
  };
}

function peerOf(need: Need): string {
  return `${sideOf(need)} ${need.remote.value}`;
}

function scannersAmong(needs: readonly Need[]): Set<string> {
  const attempts = needs.filter(
    ({ isAnswered, protocol, shape }) => !isAnswered && (protocol === TCP || shape === 'scan'),
  );
  const isScan = (same: readonly Need[]): boolean =>
    same.some(({ shape }) => shape === 'scan') ||
    new Set(same.map(({ places }) => places[0])).size >= SCANNING.ports;
  return new Set(
    [...groupBy(attempts, peerOf)].flatMap(([peer, same]) => (isScan(same) ? peer : [])),
  );
}

function omissionOf(need: Need, scanners: ReadonlySet<string>): keyof typeof OMISSIONS | undefined {
  const { shape, protocol, places, isAnswered, connections } = need;
  if (shape === 'scan' || (scanners.has(peerOf(need)) && connections < SCANNING.connections))
    return 'scan';
  if (!isAnswered) return 'unanswered';
  if (connections === 0) return 'mid_stream';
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
