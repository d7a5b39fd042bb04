import { visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import { toSeconds } from '@/lib/model/schemas/standard';
import type { PortRange } from '@/lib/policy/port-set';

import { readInteger, readTime } from '../../common/filters';
import type { ListQuery, Page } from '../../common/listing';
import { getRule, listRules } from '../read';
import {
  asRange,
  loadPortGroups,
  MOST_RANGES,
  type PortGroupRanges,
  type PortGroups,
  portGroupOf,
} from './expand';
import { findRuleId } from './find';
import { rangeId, rangeIn, stemOf } from './ids';
import { type Entry, firstEntries, type Order, orderOf, type Run } from './order';

/** The filters on what a range does not have in common with its rule. An empty one is ignored. */
interface RangeFilters {
  ids: ReadonlySet<string>;
  hasPorts(min: number | null, max: number | null): boolean;
  changedSince: string;
}

/** Lists rules with a rule for each range. Past `MOST_RANGES` it pages, whether asked to or not. */
export async function listRanges(read: Read, query: ListQuery): Promise<Page<SecurityGroupRule>> {
  const where = { port_group_id: { not: null }, security_group: visibleTo(read.actor) };
  if (!(await read.db.rule.findFirst({ where, select: { id: true } }))) {
    const items = await listRules(read, query);
    if (items.every((rule) => rule.port_group_id === null)) return { items, page: query.page };
  }

  const { id, port_range_min, port_range_max, changed_since, ...shared } = query.filters ?? {};
  const filters = readFilters({ id, port_range_min, port_range_max, changed_since });
  const stored = await listRules(read, { filters: shared, sort: query.sort });
  const marker = await findMarker(read, query.page?.marker);
  const groups = await loadPortGroups(read.db, marker ? [...stored, marker] : stored);
  const rules = stored
    .map((rule) => withChangeOfPorts(rule, groups))
    .filter((rule) => rule.updated_at >= filters.changedSince);

  const order = orderOf(query);
  const runs = runsOf(rules, groups, filters, order);
  const count = runs.reduce((sum, run) => sum + run.length, 0);
  const isTooLong = count - rules.length > MOST_RANGES;
  const page = isTooLong
    ? { ...query.page, limit: Math.min(query.page?.limit ?? Infinity, MOST_RANGES) }
    : query.page;
  const after = marker && entryOf(withChangeOfPorts(marker, groups), page?.marker ?? '', groups);
  const items = firstEntries(runs, order, page?.limit ?? Infinity, after).map(
    ({ rule, id, range }) =>
      range ? { ...asRange(rule, range, portGroupOf(rule, groups)), id } : rule,
  );
  return { items: page?.reverse ? items.reverse() : items, page };
}

function readFilters(given: Record<string, string[] | undefined>): RangeFilters {
  const values = (key: string): string[] => given[key]?.filter((value) => value !== '') ?? [];
  const ports = (key: string): ((port: number | null) => boolean) => {
    const wanted = new Set<number | null>(values(key).map((value) => readInteger(value, key)));
    return (port) => wanted.size === 0 || wanted.has(port);
  };
  const [hasMin, hasMax] = [ports('port_range_min'), ports('port_range_max')];
  const times = values('changed_since').map((time) => toSeconds(readTime(time, 'changed_since')));
  return {
    ids: new Set(values('id')),
    hasPorts: (min, max) => hasMin(min) && hasMax(max),
    changedSince: times.sort()[0] ?? '',
  };
}

/** An unknown marker is ignored. A range that has left its port group still has its place. */
async function findMarker(read: Read, marker = ''): Promise<SecurityGroupRule | undefined> {
  const id = marker && (await findRuleId(read, marker));
  return id ? getRule(read, id) : undefined;
}

function entryOf(rule: SecurityGroupRule, id: string, groups: PortGroups): Entry {
  return { rule, id, range: id === rule.id ? portGroupOf(rule, groups).ranges[0] : rangeIn(id) };
}

function withChangeOfPorts(rule: SecurityGroupRule, groups: PortGroups): SecurityGroupRule {
  const { updatedAt } = portGroupOf(rule, groups);
  return updatedAt > rule.updated_at ? { ...rule, updated_at: updatedAt } : rule;
}

function runsOf(
  rules: readonly SecurityGroupRule[],
  groups: PortGroups,
  { ids, hasPorts }: RangeFilters,
  order: Order,
): Run[] {
  const only = (entry: Entry): Run[] => {
    const { min, max } = entry.range ?? {};
    const isMatch = hasPorts(min ?? entry.rule.port_range_min, max ?? entry.rule.port_range_max);
    return isMatch ? [{ length: 1, at: () => entry }] : [];
  };
  // Every rule of a port group has its later ranges in the same order.
  const sorted = new Map<PortGroupRanges, PortRange[]>();
  const stems = new Set([...ids].map(stemOf));

  return rules.flatMap((rule) => {
    const isNamed = ids.size === 0 || ids.has(rule.id);
    if (rule.port_group_id === null) return isNamed ? only({ rule, id: rule.id }) : [];
    const group = portGroupOf(rule, groups);
    const [lowest] = group.ranges;
    const own = isNamed && lowest ? only({ rule, id: rule.id, range: lowest }) : [];
    const entry = (range: PortRange): Entry => ({ rule, id: rangeId(rule.id, range), range });
    if (ids.size > 0) {
      const ranges = stems.has(stemOf(rule.id)) ? group.ranges.map(entry) : [];
      return [...own, ...ranges.filter(({ id }) => ids.has(id)).flatMap(only)];
    }
    const later =
      sorted.get(group) ??
      group.ranges
        .slice(1)
        .filter(({ min, max }) => hasPorts(min, max))
        .map(entry)
        .sort(order)
        .map(({ range }) => range as PortRange);
    sorted.set(group, later);
    return [...own, { length: later.length, at: (index) => entry(later[index] as PortRange) }];
  });
}
