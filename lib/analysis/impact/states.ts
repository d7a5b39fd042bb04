import type { Db } from '@/lib/db/database';
import { type Change, netChanges, statesOf } from '@/lib/model/change';
import type { Transition } from '@/lib/model/kinds/descriptor';
import { loadAddressLists, loadMembers, remoteIdsIn, sourcesAmong } from '@/lib/model/load-remotes';
import { loadRanges, requireReadable } from '@/lib/model/load-rules';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import { type RuleReader, ruleReader } from '@/lib/model/write-reach';
import { groupBy } from '@/lib/policy/group-by';
import { portSet } from '@/lib/policy/port-set';
import { type Prefix, storedPrefix } from '@/lib/policy/prefix';
import { type Rule, toRule } from '@/lib/policy/rule';

import { type AtStake, bearingOnUnmoved, rulesAtStake } from './at-stake';
import { type Cohort, groupsOf } from './cohorts';
import { addressesOf, changedRemotes } from './moved-addresses';

/** Some groups' rules at one moment. What the write left alone is the same object in both states. */
export interface PolicyState {
  rulesByGroup: ReadonlyMap<string, readonly Rule[]>;
  /** Empty for a remote group that cannot bear on the write: good for its impact, and no more. */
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
}

type Both<T> = Record<'before' | 'after', T>;

/** Reads the state after a write from the database, and takes the write back out of it. */
export async function loadStates(
  db: Db,
  changes: readonly Change[],
  cohorts: readonly Cohort[],
  rulesOf = ruleReader(db),
): Promise<States> {
  const rules = await loadBothRules(db, changes, groupsOf(cohorts), rulesOf);
  const everyRule = [...rules.before, ...rules.after];
  const lists = await loadAddressGroups(db, changes, remoteIdsIn(everyRule, 'address-group'));
  const atStake = rulesAtStake(rules, cohorts, changedRemotes(changes));
  const members = await loadBothMembers(
    db,
    netChanges(changes, 'interface'),
    remoteIdsIn(atStake.bearing, 'group'),
  );
  const unread = remoteIdsIn(everyRule, 'group').map((id): [string, Prefix[]] => [id, []]);
  const stateAt = (moment: 'before' | 'after'): PolicyState => ({
    rulesByGroup: groupBy(rules[moment], (rule) => rule.groupId),
    addresses: new Map([...unread, ...lists[moment], ...members[moment]]),
  });
  const [before, after] = [stateAt('before'), stateAt('after')];
  const addresses = { before: before.addresses, after: after.addresses };
  return {
    before,
    after,
    atStake: { changed: atStake.changed, bearing: atStake.bearing },
    nearUnmoved: bearingOnUnmoved(atStake, cohorts, addresses),
    memberProjects: members.projects,
  };
}

async function loadBothRules(
  db: Db,
  changes: readonly Change[],
  groupIds: string[],
  rulesOf: RuleReader,
): Promise<Both<readonly Rule[]>> {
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

  const earlierPorts = new Map(
    netChanges(changes, 'port_group').map(({ id, before }) => [
      id,
      portSet(before?.ports.map(toRange) ?? []),
    ]),
  );
  const before = [...after.filter(isUnchanged), ...restored].map((rule) => {
    const { selector } = rule;
    const ports = selector.kind === 'ports' && earlierPorts.get(selector.portGroupId ?? '');
    return ports ? { ...rule, selector: { ...selector, ports } } : rule;
  });
  return { before, after };
}

async function loadAddressGroups(
  db: Db,
  changes: readonly Change[],
  ids: string[],
): Promise<Both<Map<string, Prefix[]>>> {
  const lists = await loadAddressLists(db, ids);
  const after = new Map([...lists].map(([id, addresses]) => [id, addresses.map(storedPrefix)]));
  const before = new Map(after);
  for (const change of netChanges(changes, 'address_group')) {
    before.set(change.id, change.before?.addresses.map(storedPrefix) ?? []);
    if (!change.after) after.set(change.id, []);
  }
  return { before, after };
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
        .flatMap(addressesOf);
      result[moment].set(id, added.length === 0 ? kept : [...kept, ...sourcesAmong(added)]);
    }
    const members = moved.flatMap(statesOf).filter(isMember);
    result.projects.set(id, new Set([...projectIds, ...members.map((port) => port.project_id)]));
  }
  return result;
}
