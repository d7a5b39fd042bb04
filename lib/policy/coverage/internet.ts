import { groupBy } from '../group-by';
import type { Family } from '../prefix';
import type { Rule } from '../rule';
import { publicAmong } from '../sensitive';
import { meets } from '../sets/edges';
import { fairShare } from './coverage';
import { butText } from './entries';
import { type Entry, LANE_ORDER, layerOf, stretchesOf } from './lanes';
import type { SourceRow } from './sources';
import type { ChipKind, LaneProtocol, Source, Stretch } from './types';

export type OpenService =
  | ({ readonly kind: 'ports'; readonly protocol: LaneProtocol } & Stretch)
  | ({ readonly kind: 'chip' } & ChipKind);

/** One service that one public source can reach, in one family. */
export interface Opening {
  /** Equal wherever the same source reaches the same service, in either family. */
  readonly key: string;
  readonly service: OpenService;
  readonly source: Source;
  readonly family: Family;
  /** See `butText`. */
  readonly lacks: string;
  /** None when port security is off. */
  rules(): Rule[];
  /** What is behind it, with all that operator rules take out. */
  entries(): readonly Entry[];
}

/** Past about this many in all, the longest lanes are summarised. Their groups' maps have every range. */
const MOST_OPENINGS = 5000;

const isPublic = ({ heading }: SourceRow): boolean => heading.exposure === 'public';

const reachesPublic = ({ share }: Entry): boolean => publicAmong(share.addresses).length > 0;

/** How many openings each lane of these rows may have. */
export function openingsInLane(rows: readonly SourceRow[]): number {
  const counts = rows
    .filter(isPublic)
    .flatMap((row) => row.own().lanes.map(({ ports }) => ports.length / 2));
  return fairShare(counts, MOST_OPENINGS);
}

/** What addresses on the internet may reach. A security group's members are not the internet. */
export function internetOpenings(rows: readonly SourceRow[], inLane: number): Opening[] {
  return rows.filter(isPublic).flatMap(({ heading: { source }, entries: all }) =>
    [...groupBy(all.filter(reachesPublic), ({ rule }) => rule.family)].flatMap(([family, own]) => {
      const opening = (service: OpenService, entries: () => readonly Entry[]): Opening => ({
        key: JSON.stringify([source, service]),
        service,
        source,
        family,
        lacks: service.kind === 'chip' || service.protocol === 'any' ? butText(entries()) : '',
        entries,
        rules: () => entries().flatMap(({ rule }) => (rule.id ? rule : [])),
      });
      const { lanes, chips } = layerOf(own);
      return [
        ...lanes.flatMap(({ protocol, ports, entries }) => {
          return stretchesOf(ports, inLane).map((range) =>
            opening({ kind: 'ports', protocol, ...range }, () =>
              entries.filter((entry) => meets(entry.ports, [range.min, range.max + 1])),
            ),
          );
        }),
        ...chips.map(({ chip, entries }) => opening({ kind: 'chip', ...chip }, () => entries)),
      ];
    }),
  );
}

/** What anyone can reach comes first; then by protocol and port. */
export function compareOpenings(a: Opening, b: Opening): number {
  return rankOf(a) - rankOf(b) || Number(a.key > b.key) - Number(a.key < b.key);
}

function rankOf({ source, service }: Opening): number {
  const [lane, place] =
    service.kind === 'ports'
      ? [LANE_ORDER.indexOf(service.protocol), service.min]
      : [LANE_ORDER.length, service.protocol];
  return ((source.kind === 'anywhere' ? 0 : LANE_ORDER.length + 1) + lane) * 65_536 + place;
}
