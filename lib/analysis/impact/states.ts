import type { Db } from '@/lib/db/database';
import { type Change, netChanges, statesOf } from '@/lib/model/change';
import type { Transition } from '@/lib/model/kinds/descriptor';
import {
  loadAddressLists,
  loadMembers,
  prefixesOfList,
  remoteIdsIn,
  sourcesAmong,
} from '@/lib/model/load-remotes';
import { loadRanges, requireReadable } from '@/lib/model/load-rules';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { type RuleReader, ruleReader } from '@/lib/model/write-reach';
import { groupBy } from '@/lib/policy/group-by';
import type { Prefix } from '@/lib/policy/prefix';
import { type Rule, toRule } from '@/lib/policy/rule';

import { type AtStake, bearingOnUnmoved, rulesAtStake } from './at-stake';
import { type Cohort, groupsOf } from './cohorts';
import { changedRemotes, sourcesOf } from './moved-addresses';
import { type NearRules, nearRules } from './near-rules';
import { earlierPorts, type Policies } from './policies';

/** Some groups' rules at one moment. What the write left alone is the same object in both states. */
export interface PolicyState {
  rulesByGroup: ReadonlyMap<string, readonly Rule[]>;
  /** Empty for a remote that cannot bear on the write: good for its impact, and no more. */
  addresses: ReadonlyMap<string, readonly Prefix[]>;
}

export interface States {
  before: PolicyState;
  after: PolicyState;
  atStake: AtStake;
  /** Those of the bearing rules that bear on interfaces which did not change themselves. */
  nearUnmoved: ReadonlySet<Rule>;
  /** For each remote security group that was read, the projects of its members. */
  memberProjects: ReadonlyMap<string, ReadonlySet<string>>;
  statelessGroups: ReadonlySet<string>;
}

type Both<T> = Record<'before' | 'after', T>;
type Lists = Both<Map<string, readonly Prefix[]>>;

const NO_ADDRESSES: Prefix[] = [];

/**
 * Reads the state after a write from the database, and takes the write back out of it. If `isOnlyAbove`,
 * the write changed no interface and no group's rule, and only the rules near the change are read.
 */
export async function loadStates(
  db: Db,
  changes: readonly Change[],
  cohorts: readonly Cohort[],
  policies: Policies,
  { rulesOf = ruleReader(db), isOnlyAbove = false } = {},
): Promise<States> {
  const remotes = changedRemotes(changes);
  const lists: Lists = { before: new Map(), after: new Map() };
  let near: NearRules | undefined;
  if (isOnlyAbove) {
    const alone = rulesAtStake({ before: [], after: [] }, policies, cohorts, remotes);
    await addLists(db, changes, alone.changed, lists);
    near = await nearRules(db, alone, lists);
  }
  const rules = await loadBothRules(db, changes, groupsOf(cohorts), near?.rulesOf ?? rulesOf);
  const ofGroups = [...rules.before, ...rules.after];
  const above = [...policies.before, ...policies.after].flatMap((policy) => policy.rules);
  const atStake = rulesAtStake(rules, policies, cohorts, remotes);
  // Whether a new operator rule stops replies depends on the rules of the other direction too.
  const mayStopReplies = rules.stateless.length > 0 && policies.reached.length > 0;
  const wanted = [...atStake.bearing, ...(mayStopReplies ? [...rules.stateless, ...above] : [])];

  await addLists(db, changes, [...ofGroups, ...wanted], lists);
  const bears = ({ remote }: Rule): boolean => !near?.isFarFromMembers || remote.kind !== 'group';
  const bearing = near ? new Set([...atStake.bearing].filter(bears)) : atStake.bearing;
  const members = await loadBothMembers(
    db,
    netChanges(changes, 'interface'),
    remoteIdsIn(wanted.filter(bears), 'group'),
  );

  const unread = [...ofGroups, ...above].flatMap(({ remote }): [string, Prefix[]][] =>
    'id' in remote ? [[remote.id, NO_ADDRESSES]] : [],
  );
  const stateAt = (moment: 'before' | 'after'): PolicyState => ({
    rulesByGroup: groupBy(rules[moment], (rule) => rule.groupId),
    addresses: new Map([...unread, ...lists[moment], ...members[moment]]),
  });
  const [before, after] = [stateAt('before'), stateAt('after')];
  const addresses = { before: before.addresses, after: after.addresses };
  return {
    before,
    after,
    atStake: { changed: atStake.changed, bearing },
    nearUnmoved: bearingOnUnmoved({ ...atStake, bearing }, cohorts, addresses),
    memberProjects: members.projects,
    statelessGroups: new Set(rules.stateless.map(({ groupId }) => groupId)),
  };
}

async function loadBothRules(
  db: Db,
  changes: readonly Change[],
  groupIds: string[],
  rulesOf: RuleReader,
): Promise<Both<readonly Rule[]> & { stateless: readonly Rule[] }> {
  const { rules: after } = requireReadable(await rulesOf(groupIds));

  const changed = netChanges(changes, 'rule');
  const changedIds = new Set(changed.map(({ id }) => id));
  const isUnchanged = ({ id }: { id: string }): boolean => !changedIds.has(id);
  const ofDeletedGroups = netChanges(changes, 'security_group').flatMap(({ before, after }) =>
    after ? [] : (before?.security_group_rules ?? []),
  );
  const wanted = new Set(groupIds);
  const gone = [
    ...ofDeletedGroups.filter(isUnchanged),
    ...changed.flatMap(({ before }) => before ?? []),
  ].filter((row) => wanted.has(row.security_group_id));
  const ranges = await loadRanges(
    db,
    gone.flatMap((row) => row.port_group_id ?? []),
  );
  const restored = gone.map((row) => toRule(row, ranges.get(row.port_group_id ?? '')));

  const before = [...after.filter(isUnchanged), ...restored].map(earlierPorts(changes));
  return { before, after, stateless: after.filter(({ isStateful }) => !isStateful) };
}

/** Adds the address groups that the rules name, and that `lists` lacks. */
async function addLists(
  db: Db,
  changes: readonly Change[],
  rules: Iterable<Rule>,
  { before, after }: Lists,
): Promise<void> {
  const missing = new Set(remoteIdsIn(rules, 'address-group').filter((id) => !after.has(id)));
  for (const { id, ...change } of netChanges(changes, 'address_group')) {
    if (!missing.delete(id)) continue;
    // In this order, since a long list is remembered as it was last read.
    before.set(id, prefixesOfList(id, change.before?.addresses ?? []));
    after.set(id, prefixesOfList(id, change.after?.addresses ?? []));
  }
  for (const [id, entries] of await loadAddressLists(db, [...missing])) {
    const prefixes = prefixesOfList(id, entries);
    before.set(id, prefixes);
    after.set(id, prefixes);
  }
}

async function loadBothMembers(
  db: Db,
  moved: readonly Transition<Interface>[],
  groupIds: string[],
): Promise<Both<Map<string, Prefix[]>> & { projects: Map<string, Set<string>> }> {
  const movedIds = moved.map(({ id }) => id);
  const stayed = await loadMembers(db, groupIds, movedIds);
  const result = {
    before: new Map<string, Prefix[]>(),
    after: new Map<string, Prefix[]>(),
    projects: new Map<string, Set<string>>(),
  };

  for (const [id, { addresses, projectIds }] of stayed) {
    const kept = sourcesAmong(addresses);
    const isMember = (port?: Interface): port is Interface => !!port?.security_groups.includes(id);
    for (const moment of ['before', 'after'] as const) {
      const added = moved
        .map((change) => change[moment])
        .filter(isMember)
        .flatMap(sourcesOf);
      result[moment].set(id, added.length === 0 ? kept : [...kept, ...sourcesAmong(added)]);
    }
    const members = moved.flatMap(statesOf).filter(isMember);
    result.projects.set(id, new Set([...projectIds, ...members.map((port) => port.project_id)]));
  }
  return result;
}
