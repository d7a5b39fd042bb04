import {
  formatRange,
  intersect,
  type PortRange,
  type PortSet,
  portSet,
  subtract,
} from './port-set';

/** An entry that is only partly removed, and the pieces that take its place. */
export interface Split {
  readonly entry: PortRange;
  readonly pieces: PortSet;
}

/** A change to a port group's stored entries: `remove` first, then `add`. */
export interface EntryChange {
  readonly remove: readonly PortRange[];
  readonly add: readonly PortRange[];
}

/** Those of `ranges` that are not stored exactly so, each once. */
export function notAmong(entries: readonly PortRange[], ranges: readonly PortRange[]): PortRange[] {
  const distinct = new Map(ranges.map((range) => [formatRange(range), range]));
  for (const entry of entries) distinct.delete(formatRange(entry));
  return [...distinct.values()];
}

export function entriesTouching(
  entries: readonly PortRange[],
  ports: readonly PortRange[],
): PortRange[] {
  return entries.filter((entry) =>
    ports.some(({ min, max }) => min <= entry.max && entry.min <= max),
  );
}

export function splitsFor(entries: readonly PortRange[], ports: PortSet): Split[] {
  return entriesTouching(entries, ports)
    .map((entry) => ({ entry, pieces: subtract(portSet([entry]), ports) }))
    .filter(({ pieces }) => pieces.length > 0);
}

/** Entries that lie within `ports` go. One that reaches beyond them is split, or else kept whole. */
export function planRemoval(
  entries: readonly PortRange[],
  ports: PortSet,
  split: boolean,
): EntryChange {
  const touched = entriesTouching(entries, ports);
  const splits = splitsFor(entries, ports);
  if (split)
    return {
      remove: touched,
      add: notAmong(
        entries,
        splits.flatMap(({ pieces }) => pieces),
      ),
    };
  return {
    remove: notAmong(
      splits.map(({ entry }) => entry),
      touched,
    ),
    add: [],
  };
}

export function entriesAfter(
  entries: readonly PortRange[],
  { remove, add }: EntryChange,
): PortRange[] {
  return [...notAmong(remove, entries), ...add];
}

/** The ports that were meant to close and will not, and the entries that keep them open. */
export function keptOpen(
  entries: readonly PortRange[],
  change: EntryChange,
  meant: PortSet,
): { ports: PortSet; by: PortRange[] } {
  const by = entriesTouching(entriesAfter(entries, change), meant);
  return { ports: intersect(portSet(by), meant), by };
}
