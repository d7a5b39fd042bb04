import { groupBy } from '../group-by';
import type { Share } from '../operator/shares';
import type { PortRange } from '../port-set';
import { remembered } from '../remembered';
import { remoteKey, type Rule } from '../rule';
import { type Edges, intersectEdges, intervalsOf, uniteEdges } from '../sets/edges';
import type { ChipKind, Exposure, LaneProtocol, Origin, Stretch } from './types';

export const LANE_ORDER: readonly LaneProtocol[] = ['any', 'tcp', 'udp', 'sctp'];

/** Port numbers. All the rules on one port group have the same object. */
export type PortEdges = Edges<number>;

export interface EntryOrigin extends Pick<Origin, 'limits' | 'but'> {
  readonly rule: Rule;
  readonly exposure: Exposure;
  readonly share: Share;
}

/** What one rule admits, leaving its remote aside: ports in a lane, or a chip. */
export type Entry = EntryOrigin &
  ({ readonly lane: LaneProtocol; readonly ports: PortEdges } | { readonly chip: ChipKind });
export type LaneEntry = Extract<Entry, { lane: LaneProtocol }>;

/** Rules laid over each other, exactly and not yet cut into spans. */
export interface Layer {
  readonly lanes: readonly {
    readonly protocol: LaneProtocol;
    readonly ports: PortEdges;
    readonly entries: readonly LaneEntry[];
  }[];
  readonly chips: readonly { readonly chip: ChipKind; readonly entries: readonly Entry[] }[];
}

export const layerOf = remembered((entries: readonly Entry[]): Layer =>
  overlay(
    entries.map((entry) =>
      'lane' in entry
        ? { lanes: [{ protocol: entry.lane, ports: entry.ports, entries: [entry] }], chips: [] }
        : { lanes: [], chips: [{ chip: entry.chip, entries: [entry] }] },
    ),
  ),
);

export function overlay(layers: readonly Layer[]): Layer {
  const lanes = groupBy(
    layers.flatMap((layer) => layer.lanes),
    ({ protocol }) => protocol,
  );
  const chips = groupBy(
    layers.flatMap((layer) => layer.chips),
    ({ chip }) => chipKey(chip),
  );
  return {
    lanes: LANE_ORDER.flatMap((protocol) => {
      const same = lanes.get(protocol) ?? [];
      const ports = uniteEdges(same.map((lane) => lane.ports));
      return ports.length > 0
        ? { protocol, ports, entries: concat(same.map((lane) => lane.entries)) }
        : [];
    }),
    chips: [...chips.values()]
      .map((same) => ({ chip: same[0].chip, entries: concat(same.map(({ entries }) => entries)) }))
      .sort((a, b) => compareChips(a.chip, b.chip)),
  };
}

/** Equal for two layers that look the same, whichever rules are behind them. */
export const shapeOf = remembered(({ lanes, chips }: Layer): string =>
  [
    ...lanes.map(
      ({ protocol, ports, entries }) => `${protocol} ${textOf(ports)} ${narrowing(entries)}`,
    ),
    ...chips.map(({ chip, entries }) => `${chipKey(chip)} ${narrowing(entries)}`),
  ].join(';'),
);

function narrowing(entries: readonly Entry[]): string {
  const texts = entries.flatMap((entry) => {
    const { limits, but, share } = entry;
    if (!limits && !but) return [];
    const remotes = [share.within, ...share.except].map((by) => by && remoteKey(by.remote));
    return `${'lane' in entry ? textOf(entry.ports) : ''} ${but} ${remotes}`;
  });
  return texts.sort().join('|');
}

export function chipKey({ protocol, type, code }: ChipKind): string {
  return `${protocol}/${type}/${code}`;
}

export function rangesIn(ports: PortEdges): PortRange[] {
  return intervalsOf(ports).map(([min, end]) => ({ min, max: end - 1 }));
}

export function portsWithin(ports: PortEdges, { min, max }: PortRange): PortEdges {
  return intersectEdges(ports, [min, max + 1]);
}

/**
 * At most `most` stretches that hold all the ports. Where there are more ranges, neighbours are summarised: the widest
 * gaps stay gaps, and a stretch is split where it holds more than its share. No port between two stretches is in the set.
 */
export function stretchesOf(ports: PortEdges, most: number): readonly Stretch[] {
  if (ports.length / 2 <= most) return rangesIn(ports);
  const known = summaries(ports);
  if (!known.has(most)) known.set(most, summarise(rangesIn(ports), most));
  return known.get(most) as Stretch[];
}

const summaries = remembered<PortEdges, Map<number, Stretch[]>>(() => new Map());

function summarise(ranges: readonly PortRange[], most: number): Stretch[] {
  const gaps = ranges
    .slice(1)
    .map(({ min }, index) => ({ at: index + 1, width: min - (ranges[index] as PortRange).max }));
  const widest = gaps.sort((a, b) => b.width - a.width).slice(0, most >> 1);
  const usual = gaps[widest.length]?.width ?? 0;
  const cuts = new Set([0, ...widest.filter(({ width }) => width > usual).map(({ at }) => at)]);
  const even = most - cuts.size + 1;
  for (let step = 1; step < even; step++) cuts.add(Math.floor((step * ranges.length) / even));
  return [...cuts]
    .sort((a, b) => a - b)
    .map((from, index, all): Stretch => {
      const own = ranges.slice(from, all[index + 1]) as [PortRange, ...PortRange[]];
      if (own.length === 1) return own[0];
      const openPorts = own.reduce((count, { min, max }) => count + max - min + 1, 0);
      return { min: own[0].min, max: (own.at(-1) as PortRange).max, openPorts };
    });
}

const textOf = remembered((ports: PortEdges) => ports.join());

/** `flat` is many times slower on long lists. */
function concat<Item>(lists: readonly (readonly Item[])[]): readonly Item[] {
  if (lists.length === 1) return lists[0] ?? [];
  const all: Item[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

function compareChips(a: ChipKind, b: ChipKind): number {
  return (
    a.protocol - b.protocol || (a.type ?? -1) - (b.type ?? -1) || (a.code ?? -1) - (b.code ?? -1)
  );
}
