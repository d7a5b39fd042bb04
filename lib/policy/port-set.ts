export const FIRST_PORT = 1;
export const LAST_PORT = 65535;

/** Both ends are included. */
export interface PortRange {
  readonly min: number;
  readonly max: number;
}

declare const canonical: unique symbol;

/** Sorted ranges that neither overlap nor touch, so equal sets are equal arrays. */
export type PortSet = readonly PortRange[] & { readonly [canonical]: true };

export function compareRanges(a: PortRange, b: PortRange): number {
  return a.min - b.min || a.max - b.max;
}

export function isPort(value: number): boolean {
  return Number.isInteger(value) && value >= FIRST_PORT && value <= LAST_PORT;
}

export function portSet(ranges: readonly PortRange[]): PortSet {
  const merged: PortRange[] = [];
  for (const { min, max } of ranges.toSorted(compareRanges)) {
    if (!isPort(min) || !isPort(max) || min > max) {
      throw new RangeError(`${min}-${max} is not a port range`);
    }
    const last = merged.at(-1);
    if (last && min <= last.max + 1) {
      merged[merged.length - 1] = { min: last.min, max: Math.max(last.max, max) };
    } else {
      merged.push({ min, max });
    }
  }
  return merged as readonly PortRange[] as PortSet;
}

export const NO_PORTS: PortSet = portSet([]);
export const ALL_PORTS: PortSet = portSet([{ min: FIRST_PORT, max: LAST_PORT }]);

export function union(...sets: readonly PortSet[]): PortSet {
  return portSet(sets.flat());
}

export function complement(set: PortSet): PortSet {
  const gaps: PortRange[] = [];
  let next = FIRST_PORT;
  for (const { min, max } of set) {
    if (min > next) gaps.push({ min: next, max: min - 1 });
    next = max + 1;
  }
  if (next <= LAST_PORT) gaps.push({ min: next, max: LAST_PORT });
  return portSet(gaps);
}

export function subtract(set: PortSet, removed: PortSet): PortSet {
  return complement(union(complement(set), removed));
}

export function intersect(a: PortSet, b: PortSet): PortSet {
  return subtract(a, complement(b));
}

export function hasPort(set: PortSet, port: number): boolean {
  return set.some(({ min, max }) => min <= port && port <= max);
}

export function countPorts(set: PortSet): number {
  return set.reduce((count, { min, max }) => count + max - min + 1, 0);
}

export function formatRange({ min, max }: PortRange): string {
  return min === max ? String(min) : `${min}-${max}`;
}

/** The one way ports are shown: `80, 443, 500-600`. */
export function formatRanges(ranges: readonly PortRange[]): string {
  return ranges.map(formatRange).join(', ');
}
