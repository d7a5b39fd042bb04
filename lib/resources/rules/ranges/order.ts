import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import type { PortRange } from '@/lib/policy/port-set';

import type { ListQuery } from '../../common/listing';

/** A rule as it is listed, before it is worth building. */
export interface Entry {
  readonly rule: SecurityGroupRule;
  readonly id: string;
  /** Absent for a rule without a port group. */
  readonly range?: PortRange;
}

/** Entries that are already in order, and made only when asked for. */
export interface Run {
  readonly length: number;
  at(index: number): Entry;
}

export type Order = (a: Entry, b: Entry) => number;

/** Null comes last, as in the database. The id makes the order total. */
export function orderOf({ sort = [], page }: ListQuery): Order {
  const keys = [...sort, { key: 'id', descending: false }];
  return (a, b) => {
    for (const { key, descending } of keys) {
      const [first, second] = [valueOf(a, key), valueOf(b, key)];
      if (first === second) continue;
      const isLower = second === null || (first !== null && first < second);
      return (isLower ? -1 : 1) * (descending === (page?.reverse ?? false) ? 1 : -1);
    }
    return 0;
  };
}

function valueOf({ rule, id, range }: Entry, key: string): string | number | null {
  if (key === 'id') return id;
  if (key === 'port_group_id') return null;
  if (key === 'direction') return Number(rule.direction === 'egress');
  if (range && key === 'port_range_min') return range.min;
  if (range && key === 'port_range_max') return range.max;
  return rule[key as keyof SecurityGroupRule] as string | number | null;
}

/** The first entries after the marker. The cost follows the runs and the limit, not their lengths. */
export function firstEntries(
  runs: readonly Run[],
  order: Order,
  limit: number,
  marker?: Entry,
): Entry[] {
  const heads = runs
    .map((run) => ({ run, start: marker ? indexAfter(run, marker, order) : 0 }))
    .filter(({ run, start }) => start < run.length)
    .map(({ run, start }) => ({ run, start, head: run.at(start) }))
    .sort((a, b) => order(a.head, b.head));
  let chosen: Entry[] = [];
  let last: Entry | undefined;
  for (const { run, start } of heads) {
    for (let index = start; index < run.length; index++) {
      const entry = run.at(index);
      if (last && order(entry, last) > 0) break;
      if (chosen.push(entry) < 2 * limit) continue;
      chosen = chosen.sort(order).slice(0, limit);
      last = chosen.at(-1);
    }
  }
  return chosen.sort(order).slice(0, limit);
}

function indexAfter(run: Run, marker: Entry, order: Order): number {
  let [low, high] = [0, run.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (order(run.at(middle), marker) > 0) high = middle;
    else low = middle + 1;
  }
  return low;
}
