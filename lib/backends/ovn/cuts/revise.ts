import { type Cut, replyMatches } from '@/lib/compile/ovn/cut';
import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { SCTP, TCP, UDP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { clipBlocks, trafficOf } from '@/lib/policy/sets/blocks';
import { subtractEdges, uniteEdges } from '@/lib/policy/sets/edges';
import { ALL_SERVICES, servicesOf } from '@/lib/policy/sets/service-set';
import {
  blocksOf,
  intersectTraffic,
  isNoTraffic,
  NO_TRAFFIC,
  subtractTraffic,
  type TrafficBlock,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

import type { Lost } from './left-to-agents';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

/** Linux forgets an idle TCP connection after five days, and most others within ten minutes. */
export const LIFETIME_MS = { long: 5 * DAY, short: 10 * MINUTE };
/** Cuts end on these steps, so that a port has few of them however often its rules change. */
const STEP_MS = { long: DAY, short: 5 * MINUTE };

const SHARED_ADDRESSES = 65_536n;
/** A deny that would add more edges than these to a cut is a block list, whose entries have had cuts of their own. */
const SPARE_EDGES = 1000;

const LONG_LIVED = trafficSet({
  addresses: addressesOf([ALL_TRAFFIC]),
  services: uniteEdges(
    [TCP, SCTP].map((protocol) => servicesOf({ protocol, selector: { kind: 'all' } })),
  ),
});

const ALL_UDP = trafficSet({
  addresses: addressesOf([ALL_TRAFFIC]),
  services: servicesOf({ protocol: UDP, selector: { kind: 'all' } }),
});

const OPPOSITE = { ingress: 'egress', egress: 'ingress' } as const;

type Verdicts = Record<'allowed' | 'denied', readonly TrafficBlock[]>;

export interface Revision {
  /** The port's cuts so far. */
  cuts: readonly Cut[];
  lost: Lost;
  /** By its groups. */
  admitted: Record<Direction, TrafficSet>;
  operator: Record<Direction, Verdicts>;
  /** Stateless rules admit packets, and never a connection with its replies. */
  isStateless: boolean;
  now: number;
}

/** A port's cuts after a change: with what it has just lost, and without what is admitted again. */
export function reviseCuts({ cuts, lost, admitted, operator, isStateless, now }: Revision): Cut[] {
  const untilAfter = (span: 'long' | 'short'): number =>
    Math.ceil((now + LIFETIME_MS[span]) / STEP_MS[span]) * STEP_MS[span];
  const closings = cuts.flatMap(({ until, closing }) => (closing ? { ...closing, until } : []));
  const added = (['ingress', 'egress'] as const).flatMap((direction) =>
    (['long', 'short'] as const).map((span) => ({
      direction,
      closed: (span === 'long' ? intersectTraffic : subtractTraffic)(lost[direction], LONG_LIVED),
      until: untilAfter(span),
    })),
  );
  const alike = groupBy([...closings, ...added], ({ direction, until }) => `${direction} ${until}`);

  const revised: Cut[] = [];
  let uncutUntil = Math.max(
    lost.isTooLarge ? untilAfter('long') : 0,
    ...cuts.map(({ closing, until }) => (closing ? 0 : until)),
  );
  for (const same of alike.values()) {
    const [{ direction, until }] = same;
    const wasOpen = unionTraffic(same.map((each) => each.closed));
    const connections = isStateless ? NO_TRAFFIC : admitted[direction];
    const closed = subtractTraffic(wasOpen, passingOf(wasOpen, connections, operator[direction]));
    if (isNoTraffic(closed)) continue;
    const around = trafficSet({ addresses: addressesOf([closed]), services: ALL_SERVICES });
    const passing = (way: Direction): TrafficSet => passingOf(around, admitted[way], operator[way]);
    const opposite = passing(OPPOSITE[direction]);
    const withoutUdp = subtractEdges(udpPeers([closed]), udpPeers([passing(direction), opposite]));
    const byPorts = { direction, closed, opposite, ...(isStateless && { isStateless }) };
    const whole = withoutUdp.length > 0 ? { ...byPorts, withoutUdp } : byPorts;
    if (!replyMatches(whole)) uncutUntil = Math.max(uncutUntil, until);
    const closing = replyMatches(whole) ? whole : byPorts;
    if (replyMatches(closing)?.length) revised.push({ until, closing });
  }
  return uncutUntil > 0 ? [...revised, { until: uncutUntil, closing: undefined }] : revised;
}

/** What passes of some traffic, with the operator's verdicts above what groups admit. */
function passingOf(
  some: TrafficSet,
  ofGroups: TrafficSet,
  { allowed, denied }: Verdicts,
): TrafficSet {
  const admitted = intersectTraffic(some, ofGroups);
  if (allowed.length + denied.length === 0) return admitted;
  const among = (blocks: readonly TrafficBlock[], spare: number): TrafficSet =>
    trafficOf(
      blocksOf(some).flatMap((part) =>
        clipBlocks(blocks, part).filter(
          ({ addresses }) => addresses.length <= part.addresses.length + spare,
        ),
      ),
    );
  return unionTraffic([
    subtractTraffic(admitted, among(denied, SPARE_EDGES)),
    among(allowed, Infinity),
  ]);
}

/**
 * What ports that keep losing the same peers can all hold. Each joined at another time, and so would
 * have cuts of its own, all to be written again whenever a peer leaves. A wide cut is not handed on,
 * since it may catch a guest's own connections.
 */
export function sharedCuts(cuts: Iterable<Cut>): Cut[] {
  const narrow = [...cuts].flatMap(({ until, closing }) =>
    closing && countAddresses(closing.closed) <= SHARED_ADDRESSES ? { ...closing, until } : [],
  );
  const alike = groupBy(narrow, ({ direction, until }) => `${direction} ${until}`);
  return [...alike.values()].map((same) => {
    const [{ direction, until }] = same;
    const closed = unionTraffic(same.map((each) => each.closed));
    return { until, closing: { direction, closed, opposite: NO_TRAFFIC } };
  });
}

function udpPeers(sets: readonly TrafficSet[]): AddressSet {
  return addressesOf(sets.map((set) => intersectTraffic(set, ALL_UDP)));
}

function countAddresses(set: TrafficSet): bigint {
  return addressesOf([set]).reduce((sum, edge, at) => (at % 2 ? sum + edge : sum - edge), 0n);
}

export function lifetimeOf({ closing }: Cut): number {
  const isShort = closing && isNoTraffic(intersectTraffic(closing.closed, LONG_LIVED));
  return LIFETIME_MS[isShort ? 'short' : 'long'];
}

export function addressesOf(sets: readonly TrafficSet[]): AddressSet {
  return uniteEdges(sets.flatMap(blocksOf).map(({ addresses }) => addresses));
}
