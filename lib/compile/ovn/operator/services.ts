import type { PortRange } from '@/lib/policy/port-set';
import type { Family } from '@/lib/policy/prefix';
import { icmpOf, portProtocol } from '@/lib/policy/protocol';
import { intersectEdges, intervalsOf, sameEdges } from '@/lib/policy/sets/edges';
import {
  ALL_SERVICES,
  protocolAt,
  servicePoint,
  type ServiceSet,
} from '@/lib/policy/sets/service-set';

import { portExpression } from '../acl';

const CODES = 256;

export const UNFRAGMENTED = '!ip.is_frag';

/** Some services as matches. OVN compares protocols and ICMP types only for equality, so those are listed. */
export interface ServiceMatches {
  /** Terms to join with `&&`, for each of the matches. */
  matches: string[][];
  /** The protocols of which only some ports or messages are meant. A fragment does not show which it has. */
  partial: string[];
}

export function serviceMatches(services: ServiceSet, family: Family): ServiceMatches {
  if (sameEdges(services, ALL_SERVICES)) return { matches: [[]], partial: [] };
  const whole: number[] = [];
  const result: ServiceMatches = { matches: [], partial: [] };
  for (const protocol of protocolsIn(services)) {
    const places = placesIn(services, protocol);
    const [name, [first]] = [nameOf(protocol, family), places];
    if (first?.min === 0 && first.max === CODES * CODES - 1) whole.push(protocol);
    else if (!name) throw new RangeError(`protocol ${protocol} has neither ports nor types`);
    else {
      const withPorts = portProtocol(protocol);
      const terms = withPorts ? [portExpression(withPorts, places)] : icmpTerms(name, places);
      // A switch reads a fragment's ports, type and code as 0.
      const unfragmented = first?.min === 0 ? [UNFRAGMENTED] : [];
      result.matches.push(...terms.map((term) => [name, term, ...unfragmented]));
      result.partial.push(name);
    }
  }
  const [only, second] = whole;
  if (only === undefined) return result;
  const named = second === undefined && nameOf(only, family);
  return { ...result, matches: [[named || `ip.proto == ${setOf(whole)}`], ...result.matches] };
}

/** One protocol's ports, or its ICMP types and codes as one number. Port 0 is among them. */
export function placesIn(services: ServiceSet, protocol: number): PortRange[] {
  const [start, end] = [servicePoint({ protocol }), servicePoint({ protocol: protocol + 1 })];
  return intervalsOf(intersectEdges(services, [start, end])).map(([from, to]) => ({
    min: from - start,
    max: to - start - 1,
  }));
}

export function setOf(values: readonly (number | string)[]): string {
  return values.length === 1 ? String(values[0]) : `{${values.join(', ')}}`;
}

function protocolsIn(services: ServiceSet): Set<number> {
  return new Set(
    intervalsOf(services).flatMap(([start, end]) => span(protocolAt(start), protocolAt(end - 1))),
  );
}

function nameOf(protocol: number, family: Family): string | undefined {
  return portProtocol(protocol) ?? (protocol === icmpOf(family) ? `icmp${family}` : undefined);
}

function icmpTerms(icmp: string, places: readonly PortRange[]): string[] {
  const codesByType = new Map<number, number[]>();
  for (const { min, max } of places) {
    for (const type of span(Math.floor(min / CODES), Math.floor(max / CODES))) {
      const base = type * CODES;
      const codes = span(Math.max(min - base, 0), Math.min(max - base, CODES - 1));
      codesByType.set(type, [...(codesByType.get(type) ?? []), ...codes]);
    }
  }
  const wholeTypes = [...codesByType].flatMap(([type, codes]) =>
    codes.length === CODES ? type : [],
  );
  return [
    ...(wholeTypes.length > 0 ? [`${icmp}.type == ${setOf(wholeTypes)}`] : []),
    ...[...codesByType].flatMap(([type, codes]) =>
      codes.length < CODES ? `${icmp}.type == ${type} && ${icmp}.code == ${setOf(codes)}` : [],
    ),
  ];
}

function span(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}
