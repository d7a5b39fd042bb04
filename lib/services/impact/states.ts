import type { Db } from '@/lib/db/database';
import { groupBy } from '@/lib/policy/group-by';
import type { TimedRule } from '@/lib/policy/impact/later';
import type { PortRange } from '@/lib/policy/port-set';
import { type Prefix, storedPrefix } from '@/lib/policy/prefix';
import { type Rule, type StoredRule, toRule } from '@/lib/policy/rule';

import type { Change } from '../context';
import type { Interface } from '../interfaces/schema';
import { toRange } from '../port-groups/entries';
import { loadRanges } from '../rules/stored';
import { loadGroupSources, sourcesAmong } from '../security-groups/sources';
import { type AtStake, rulesAtStake } from './at-stake';
import { type NetChange, netChanges, statesOf } from './changed';
import { type Cohort, groupsOf } from './cohorts';
import { addressesOf, changedRemotes } from './moved-addresses';
import { loadRuleRows, type RuleRow } from './rule-rows';

/** Some groups' rules at one moment. What the write left alone is the same object in both states. */
export interface PolicyState {
  /** May lack rules that cannot bear on the write. */
  rulesByGroup: ReadonlyMap<string, readonly Rule[]>;
  /** Empty for a remote group that cannot bear on the write: good for its impact, and no more. */
  addresses: ReadonlyMap<string, readonly Prefix[]>;
}

export interface States {
  before: PolicyState;
  after: PolicyState;
  atStake: AtStake;
  /** For each remote security group that was read, the projects of its members. */
  memberProjects: ReadonlyMap<string, ReadonlySet<string>>;
}

type Both<T> = Record<'before' | 'after', T>;

/** Reads the state after a write from the database, and takes the write back out of it. */
export async function loadStates(
  db: Db,
  changes: readonly Change[],
  cohorts: readonly Cohort[],
): Promise<States> {
  const wanted = new Set(groupsOf(cohorts));
  const rows = await loadRuleRows(db, changes, cohorts);
  const changed = netChanges(changes, 'rule');
  const changedIds = new Set(changed.map(({ id }) => id));
  const ofDeletedGroups = netChanges(changes, 'security_group').flatMap(({ before, after }) =>
    after ? [] : (before?.security_group_rules ?? []),
  );
  const earlierRows = [
    ...[...rows, ...ofDeletedGroups].filter(({ id }) => !changedIds.has(id)),
    ...changed.flatMap(({ before }) => before ?? []),
  ].filter((row) => wanted.has(row.security_group_id));

  const idsIn = (column: keyof StoredRule & `${string}_id`): string[] => [
    ...new Set([...rows, ...earlierRows].flatMap((row) => row[column] ?? [])),
  ];
  const rules = await readRules(
    db,
    changes,
    { before: earlierRows, after: rows },
    idsIn('port_group_id'),
  );
  const lists = await loadAddressGroups(db, changes, idsIn('remote_address_group_id'));
  const atStake = rulesAtStake(rules, cohorts, changedRemotes(changes));
  const remoteGroups = [...atStake.bearing].flatMap(({ remote }) =>
    remote.kind === 'group' ? remote.id : [],
  );
  const members = await loadMembers(db, netChanges(changes, 'interface'), [
    ...new Set(remoteGroups),
  ]);
  const unread = idsIn('remote_group_id').map((id): [string, Prefix[]] => [id, []]);
  const stateAt = (moment: 'before' | 'after'): PolicyState => ({
    rulesByGroup: groupBy(rules[moment], (rule) => rule.groupId),
    addresses: new Map([...unread, ...lists[moment], ...members[moment]]),
  });
  return {
    before: stateAt('before'),
    after: stateAt('after'),
    atStake,
    memberProjects: members.projects,
  };
}

async function readRules(
  db: Db,
  changes: readonly Change[],
  rows: Both<RuleRow[]>,
  portGroupIds: string[],
): Promise<Both<Rule[]>> {
  const stored = await loadRanges(db, portGroupIds);
  const earlier = new Map(
    netChanges(changes, 'port_group').map(({ id, before }) => [
      id,
      before?.ports.map(toRange) ?? [],
    ]),
  );
  const rangesNow = (row: StoredRule) => stored.get(row.port_group_id ?? '');

  const after = new Map(rows.after.map((row) => [row, toTimedRule(row, rangesNow(row))]));
  const before = rows.before.map((row) => {
    const ports = earlier.get(row.port_group_id ?? '');
    return ports ? toTimedRule(row, ports) : (after.get(row) ?? toTimedRule(row, rangesNow(row)));
  });
  return { before, after: [...after.values()] };
}

function toTimedRule(row: RuleRow, ranges: readonly PortRange[] | undefined): TimedRule {
  const endsAt = row.expires_at === null ? Infinity : new Date(row.expires_at).getTime();
  return { endsAt, ...toRule(row, ranges) };
}

async function loadAddressGroups(
  db: Db,
  changes: readonly Change[],
  ids: string[],
): Promise<Both<Map<string, Prefix[]>>> {
  const rows =
    ids.length === 0 ? [] : await db.addressGroup.findMany({ where: { id: { in: ids } } });
  const after = new Map(rows.map(({ id, addresses }) => [id, addresses.map(storedPrefix)]));
  const before = new Map(after);
  for (const change of netChanges(changes, 'address_group')) {
    before.set(change.id, change.before?.addresses.map(storedPrefix) ?? []);
  }
  return { before, after };
}

async function loadMembers(
  db: Db,
  moved: readonly NetChange<Interface>[],
  groupIds: string[],
): Promise<Both<Map<string, Prefix[]>> & { projects: Map<string, Set<string>> }> {
  const movedIds = moved.map(({ id }) => id);
  const stayed = await loadGroupSources(db, groupIds, movedIds);
  const result = {
    before: new Map<string, Prefix[]>(),
    after: new Map<string, Prefix[]>(),
    projects: new Map<string, Set<string>>(),
  };

  for (const [id, { addresses: kept, projectIds }] of stayed) {
    const isMember = (port?: Interface): port is Interface => !!port?.security_groups.includes(id);
    for (const moment of ['before', 'after'] as const) {
      const added = moved
        .map((change) => change[moment])
        .filter(isMember)
        .flatMap(addressesOf);
      result[moment].set(id, added.length === 0 ? kept : [...kept, ...sourcesAmong(added)]);
    }
    const members = moved.flatMap(statesOf).filter(isMember);
    result.projects.set(id, new Set([...projectIds, ...members.map((port) => port.project_id)]));
  }
  return result;
}
