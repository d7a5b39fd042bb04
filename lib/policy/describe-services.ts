import { protocolLabel } from './describe-rule';
import { groupBy } from './group-by';
import { formatIcmp } from './icmp-types';
import { formatRanges, type PortRange } from './port-set';
import type { Family } from './prefix';
import { icmpOf } from './protocol';
import { combineEdges, DIFFERENCE, type Interval, intervalsOf } from './sets/edges';
import { ALL_SERVICES, portsIn, servicePoint, type ServiceSet } from './sets/service-set';

/** The part of one protocol that a set holds. */
export interface ProtocolShare {
  readonly protocol: number;
  /** For TCP, UDP and SCTP, unless it is the whole protocol. */
  readonly ports?: readonly PortRange[];
  readonly text: string;
}

export interface ServiceSummary {
  /** When true, the set is every service but those listed. */
  readonly inverted: boolean;
  readonly protocols: readonly ProtocolShare[];
  /** `TCP 80, 443; UDP 53`, or `all traffic except TCP 22`. */
  readonly text: string;
}

const PLACES = servicePoint({ protocol: 1 });
const CODES = 256;

export function describeServices(services: ServiceSet, family: Family): ServiceSummary {
  const rest = combineEdges(ALL_SERVICES, services, DIFFERENCE);
  const inverted = sizeOf(rest) < sizeOf(services);
  const listed = inverted ? rest : services;
  const protocols = [...groupBy(cut(intervalsOf(listed), PLACES), ({ block }) => block)].map(
    ([protocol, pieces]): ProtocolShare => {
      const label = protocolLabel(protocol);
      const places = pieces.flatMap(({ start, end }) => [start, end]);
      if (sizeOf(places) === PLACES) return { protocol, text: `all ${label}` };
      if (protocol === icmpOf(family))
        return { protocol, text: `${label} ${messagesText(places, family)}` };
      const ports = portsIn(listed, protocol);
      return { protocol, ports, text: `${label} ${formatRanges(ports) || 'port 0'}` };
    },
  );
  // Where the text is cut short, as in a cell of the matrix, the ports are what must remain.
  protocols.sort((a, b) => Number(!a.ports) - Number(!b.ports));
  const text = protocols.map((share) => share.text).join('; ');
  if (!inverted) return { inverted, protocols, text };
  return { inverted, protocols, text: text ? `all traffic except ${text}` : 'all traffic' };
}

function messagesText(places: ServiceSet, family: Family): string {
  const rest = combineEdges([0, PLACES], places, DIFFERENCE);
  const inverted = sizeOf(rest) < sizeOf(places);
  const names = cut(intervalsOf(inverted ? rest : places), CODES).map(
    ({ block: type, start, end }) => {
      if (end - start === CODES) return formatIcmp(family, type, null);
      const first = formatIcmp(family, type, start);
      return end - start === 1 ? first : `${first}-${end - 1}`;
    },
  );
  return (inverted ? 'except ' : '') + names.join(', ');
}

/** Cuts intervals at every multiple of `width`, and places each piece within its block. */
function cut(
  intervals: readonly Interval<number>[],
  width: number,
): { block: number; start: number; end: number }[] {
  return intervals.flatMap(([start, end]) => {
    const first = Math.floor(start / width);
    return Array.from({ length: Math.ceil(end / width) - first }, (_, step) => {
      const offset = (first + step) * width;
      return {
        block: first + step,
        start: Math.max(start - offset, 0),
        end: Math.min(end - offset, width),
      };
    });
  });
}

function sizeOf(services: ServiceSet): number {
  return intervalsOf(services).reduce((size, [start, end]) => size + end - start, 0);
}
