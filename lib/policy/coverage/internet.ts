import type { PortRange } from '../port-set';
import type { Family } from '../prefix';
import { LANE_ORDER } from './lanes';
import type { Chip, Coverage, LaneProtocol, Origin, Source } from './types';

export type OpenService =
  | ({ readonly kind: 'ports'; readonly protocol: LaneProtocol } & PortRange)
  | ({ readonly kind: 'chip' } & Omit<Chip, 'parts'>);

/** One service that one public source can reach, in one family. */
export interface Opening {
  /** Equal wherever the same source reaches the same service, in either family. */
  readonly key: string;
  readonly service: OpenService;
  readonly source: Source;
  readonly family: Family;
  /** None when port security is off. */
  readonly ruleIds: readonly string[];
}

/** What addresses on the internet may reach. A security group's members are not the internet. */
export function internetOpenings({ rows }: Coverage): Opening[] {
  return rows
    .filter((row) => row.exposure === 'public')
    .flatMap(({ source, families, lanes, chips }) => {
      const openings = (service: OpenService, parts: readonly Origin[]): Opening[] =>
        families.map((family) => ({
          key: JSON.stringify([source, service]),
          service,
          source,
          family,
          ruleIds: parts.filter((part) => part.family === family).map((part) => part.ruleId),
        }));
      return [
        ...lanes.flatMap(({ protocol, spans }) =>
          spans.flatMap(({ min, max, parts }) =>
            openings({ kind: 'ports', protocol, min, max }, parts),
          ),
        ),
        ...chips.flatMap(({ parts, ...chip }) => openings({ kind: 'chip', ...chip }, parts)),
      ];
    });
}

/** What anyone can reach comes first; then by protocol and port. */
export function compareOpenings(a: Opening, b: Opening): number {
  const [first, second] = [rankOf(a), rankOf(b)];
  const differences = first.map((value, index) => value - (second[index] ?? 0));
  return differences.find((difference) => difference !== 0) ?? a.key.localeCompare(b.key);
}

function rankOf({ source, service }: Opening): number[] {
  const reach = source.kind === 'anywhere' ? 0 : 1;
  return service.kind === 'ports'
    ? [reach, LANE_ORDER.indexOf(service.protocol), service.min]
    : [reach, LANE_ORDER.length, service.protocol];
}
