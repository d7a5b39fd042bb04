import { groupBy } from '../group-by';
import { ALL_PORTS, compareRanges } from '../port-set';
import type { Family } from '../prefix';
import { portProtocol } from '../protocol';
import type { Rule } from '../rule';
import type { Admitted, Chip, Lane, LaneProtocol, Origin, Span, SpanPart } from './types';

export const LANE_ORDER: readonly LaneProtocol[] = ['any', 'tcp', 'udp', 'sctp'];

/** What one rule admits, leaving its remote aside. */
export function admittedByRule({ id, family, protocol, selector }: Rule): Admitted {
  const origin = { ruleId: id, family };
  const lane = protocol === null ? 'any' : portProtocol(protocol);
  if (lane) {
    const ports = selector.kind === 'ports' ? selector.ports : ALL_PORTS;
    const spans = ports.map(({ min, max }) => ({
      min,
      max,
      parts: [{ min, max, ruleId: id, family }],
    }));
    return { lanes: [{ protocol: lane, spans }], chips: [] };
  }
  const { type, code } = selector.kind === 'icmp' ? selector : { type: null, code: null };
  return { lanes: [], chips: protocol === null ? [] : [{ protocol, type, code, parts: [origin] }] };
}

/** Lays several pictures over each other, keeping only what holds for these families. */
export function overlay(layers: readonly Admitted[], families: readonly Family[]): Admitted {
  const applies = (origin: Origin): boolean => families.includes(origin.family);

  const partsByLane = new Map<LaneProtocol, SpanPart[]>();
  for (const { protocol, spans } of layers.flatMap((layer) => layer.lanes)) {
    const parts = partsByLane.get(protocol) ?? [];
    for (const span of spans) {
      for (const part of span.parts) if (applies(part)) parts.push(part);
    }
    partsByLane.set(protocol, parts);
  }
  const lanes = LANE_ORDER.flatMap((protocol): Lane[] => {
    const parts = partsByLane.get(protocol);
    return parts?.length ? [{ protocol, spans: joinParts(parts) }] : [];
  });

  const allChips = layers.flatMap((layer) => layer.chips);
  const chips = [...groupBy(allChips, chipKey).values()]
    .map((same) => ({ ...same[0], parts: same.flatMap((chip) => chip.parts).filter(applies) }))
    .filter((chip) => chip.parts.length > 0)
    .sort(compareChips);
  return { lanes, chips };
}

/** Equal for two pictures that look the same, whichever rules are behind them. */
export function shapeOf({ lanes, chips }: Admitted): string {
  const ports = lanes.map(({ protocol, spans }) => [protocol, spans.map((s) => [s.min, s.max])]);
  return JSON.stringify([ports, chips.map(chipKey)]);
}

export function chipKey({ protocol, type, code }: Omit<Chip, 'parts'>): string {
  return `${protocol}/${type}/${code}`;
}

// A span lists each range once. Cutting it wherever its rules change would be quadratic.
function joinParts(parts: SpanPart[]): Span[] {
  const spans: { min: number; max: number; parts: SpanPart[] }[] = [];
  for (const part of parts.sort(compareRanges)) {
    const last = spans.at(-1);
    if (last && part.min <= last.max + 1) {
      last.max = Math.max(last.max, part.max);
      last.parts.push(part);
    } else {
      spans.push({ min: part.min, max: part.max, parts: [part] });
    }
  }
  return spans;
}

function compareChips(a: Chip, b: Chip): number {
  return (
    a.protocol - b.protocol || (a.type ?? -1) - (b.type ?? -1) || (a.code ?? -1) - (b.code ?? -1)
  );
}
