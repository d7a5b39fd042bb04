import { FIRST_PORT, LAST_PORT, type PortRange } from '@/lib/policy/port-set';

export const EVERY_PORT: PortRange = { min: FIRST_PORT, max: LAST_PORT };

/** Positions are fractions of the plot's width. Port p lies between `at(p)` and `at(p + 1)`. */
export interface Axis {
  readonly view: PortRange;
  /** In pixels. */
  readonly width: number;
  at(port: number): number;
  portAt(fraction: number): number;
}

const SINGLE_PORT_WIDTH = 9;

/**
 * Cuts the view at both ends of every range. A piece of one port gets a fixed width and the others
 * share the rest by the logarithm of their length, so 22 is as easy to see as 30000-32767.
 */
export function stretchedAxis(ranges: readonly PortRange[], view: PortRange, width: number): Axis {
  const inside = ranges
    .flatMap(({ min, max }) => [min, max + 1])
    .filter((cut) => cut > view.min && cut <= view.max);
  const cuts = [...new Set([view.min, ...inside, view.max + 1])].sort((a, b) => a - b);
  const lengths = cuts.slice(1).map((cut, index) => cut - (cuts[index] ?? cut));

  const evenShare = 1 / (view.max - view.min + 1);
  const single = Math.min(Math.max(SINGLE_PORT_WIDTH / width, evenShare), 1 / lengths.length);
  const longer = lengths.filter((length) => length > 1);
  const rest = 1 - single * (lengths.length - longer.length);
  const totalWeight = longer.reduce((sum, length) => sum + weightOf(length), 0);

  let position = 0;
  const positions = lengths.map((length) => {
    const start = position;
    position += length === 1 ? single : (rest * weightOf(length)) / totalWeight;
    return start;
  });
  positions.push(1);

  return {
    view,
    width,
    at: (port) => interpolate(cuts, positions, port),
    portAt: (fraction) => Math.min(view.max, Math.floor(interpolate(positions, cuts, fraction))),
  };
}

export function clip(range: PortRange, view: PortRange): PortRange | undefined {
  const min = Math.max(range.min, view.min);
  const max = Math.min(range.max, view.max);
  return min <= max ? { min, max } : undefined;
}

export function isEveryPort({ min, max }: PortRange): boolean {
  return min === FIRST_PORT && max === LAST_PORT;
}

export function middleOf(axis: Axis, { min, max }: PortRange): number {
  return (axis.at(min) + axis.at(max + 1)) / 2;
}

/** Half of what is shown, around `focus`. Some of `focus` always stays in view. */
export function zoomIn(axis: Axis, focus: PortRange = axis.view): PortRange {
  const middle = Math.min(Math.max(middleOf(axis, focus), 0.25), 0.75);
  return {
    min: Math.min(axis.portAt(middle - 0.25), focus.max),
    max: Math.max(axis.portAt(middle + 0.25), focus.min),
  };
}

/** Measured on the unzoomed axis, so that each step brings about as many spans back. */
export function zoomOut(whole: Axis, view: PortRange): PortRange {
  const [left, right] = [whole.at(view.min), whole.at(view.max + 1)];
  const margin = Math.max((right - left) / 2, 0.05);
  return { min: whole.portAt(left - margin), max: whole.portAt(right + margin) };
}

function weightOf(length: number): number {
  return 6 + Math.log2(length);
}

function interpolate(from: readonly number[], to: readonly number[], value: number): number {
  let low = 0;
  let high = from.length - 1;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if ((from[middle] ?? value) <= value) low = middle;
    else high = middle;
  }
  const [fromLow = 0, fromHigh = 1, toLow = 0, toHigh = 1] = [
    from[low],
    from[high],
    to[low],
    to[high],
  ];
  const share = Math.min(Math.max((value - fromLow) / (fromHigh - fromLow), 0), 1);
  return toLow + share * (toHigh - toLow);
}
