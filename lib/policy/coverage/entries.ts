import { servicesText } from '../operator/describe-fate';
import { ALL_PORTS } from '../port-set';
import { icmpOf, portProtocol } from '../protocol';
import { remembered } from '../remembered';
import { intersectEdges, intervalsOf, subtractEdges } from '../sets/edges';
import {
  ALL_SERVICES,
  portsIn,
  protocolAt,
  servicePoint,
  servicesOf,
  servicesOnPorts,
  type ServiceSet,
} from '../sets/service-set';
import type { Entry, EntryOrigin } from './lanes';
import type { Origin } from './types';

const PLACES = servicePoint({ protocol: 1 });
const CODES = 256;

/**
 * Lays a share out in lanes and chips. Most of all traffic, or of an ICMP chip, stays one entry that
 * says what it lacks, unless `isExact`: then it is spelled out, in up to hundreds.
 */
export function entriesOf(origin: EntryOrigin, isExact = false): Entry[] {
  const { rule, share } = origin;
  const { services } = share;
  /** Undefined if too much of `whole` is missing to draw it as one. */
  const asWhole = (whole: ServiceSet): EntryOrigin | undefined => {
    const missing = subtractEdges(whole, services);
    if (missing.length === 0) return origin;
    const isMost = !isExact && sizeOf(missing) * 2 < sizeOf(whole);
    if (!isMost) return undefined;
    const text = servicesText(missing, rule);
    // A chip has named its protocol already.
    return { ...origin, but: whole === ALL_SERVICES ? text : text.replace(/^ICMP\S* /, '') };
  };
  function chipsOf(protocol: number, type: number | null): Entry[] {
    const start = protocol * PLACES + (type ?? 0) * CODES;
    const whole = [start, start + (type === null ? PLACES : CODES)];
    const most = protocol === icmpOf(rule.family) ? asWhole(whole) : origin;
    if (most) return [{ ...most, chip: { protocol, type, code: null } }];
    const own = intersectEdges(services, whole);
    return type === null
      ? blocksIn(own, CODES).flatMap((block) => chipsOf(protocol, block % CODES))
      : blocksIn(own, 1).map((point) => ({
          ...origin,
          chip: { protocol, type, code: point % CODES },
        }));
  }

  const { protocol, selector } = rule;
  const ownLane = portProtocol(protocol);
  if (ownLane && selector.kind === 'ports' && services === servicesOf(rule))
    return [{ ...origin, lane: ownLane, ports: servicesOnPorts(selector.ports, 0) }];
  const most = protocol === null && asWhole(ALL_SERVICES);
  if (most) return [{ ...most, lane: 'any', ports: servicesOnPorts(ALL_PORTS, 0) }];
  return blocksIn(services, PLACES).flatMap((each): Entry[] => {
    const lane = portProtocol(each);
    if (!lane) return chipsOf(each, null);
    const ports = portsOf(services, each);
    return ports.length > 0 ? [{ ...origin, lane, ports }] : [];
  });
}

/** The same object for all the rules that keep the same part of a port group. */
const portsByProtocol = remembered<ServiceSet, Map<number, ServiceSet>>(() => new Map());

function portsOf(services: ServiceSet, protocol: number): ServiceSet {
  const compute = (): ServiceSet => servicesOnPorts(portsIn(services, protocol), 0);
  if (services.length <= 2) return compute();
  const known = portsByProtocol(services);
  if (!known.has(protocol)) known.set(protocol, compute());
  return known.get(protocol) as ServiceSet;
}

/** The numbers of the stretches of this width that the set touches. */
function blocksIn(set: ServiceSet, width: number): number[] {
  const [first = 0, last = 0] = [set[0], set.at(-1)];
  if (width === PLACES && set.length > 0 && protocolAt(first) === protocolAt(last - 1))
    return [protocolAt(first)];
  const blocks = new Set<number>();
  for (const [start, end] of intervalsOf(set))
    for (let block = Math.floor(start / width); block * width < end; block++) blocks.add(block);
  return [...blocks];
}

function sizeOf(services: ServiceSet): number {
  return intervalsOf(services).reduce((size, [start, end]) => size + end - start, 0);
}

/** Ends the words for all traffic, or for a whole chip, if every rule behind it lacks something. */
export function butText(origins: readonly Pick<Origin, 'but'>[]): string {
  const [first, second] = new Set(origins.map(({ but }) => but));
  if (first === undefined || origins.some(({ but }) => !but)) return '';
  return second === undefined ? ` except ${first}` : ', in part';
}
