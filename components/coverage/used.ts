import type { UsedServices } from '@/lib/policy/coverage/types';
import { summarizePorts } from '@/lib/policy/describe-rule';
import { countPorts, NO_PORTS, portSet } from '@/lib/policy/port-set';
import { portProtocol } from '@/lib/policy/protocol';
import type { Line, Mark, PictureRow } from './picture';

/** Marks what the recorded traffic has used inside what is open. */
export function withUse(rows: readonly PictureRow[], used: UsedServices): PictureRow[] {
  return rows.map((row) => ({
    ...row,
    lines: row.lines.map((line) => ({
      ...line,
      marks: line.marks.map((mark) => marked(mark, line.protocol, used)),
    })),
  }));
}

function marked(mark: Mark, lane: Line['protocol'], used: UsedServices): Mark {
  const { ports: span, causes, kind } = mark;
  if (kind === 'overridden' || (kind === 'limited' && span)) return mark;
  const services = causes.flatMap(({ ruleId, isInherited }) =>
    isInherited ? [] : (used[ruleId] ?? []),
  );
  if (!span) return services.length > 0 ? { ...mark, usedPorts: NO_PORTS } : mark;

  const ports = services.flatMap(({ protocol, place }) => {
    const isInLane = lane === 'any' ? portProtocol(protocol) : portProtocol(protocol) === lane;
    return isInLane && span.min <= place && place <= span.max ? { min: place, max: place } : [];
  });
  return ports.length > 0 ? { ...mark, usedPorts: portSet(ports) } : mark;
}

/** As in "used", or "used: 80, 443" where that is only a part of the span. */
export function usedText({ usedPorts, ports }: Mark): string | undefined {
  if (!usedPorts) return undefined;
  const isWhole = !ports || countPorts(usedPorts) === ports.max - ports.min + 1;
  return isWhole ? 'used' : `used: ${summarizePorts(usedPorts)}`;
}
