import type { Db } from '@/lib/db/database';
import type { OperatorPolicy } from '@/lib/policy/operator/policy';
import type { Prefix } from '@/lib/policy/prefix';
import type { Rule } from '@/lib/policy/rule';

import { loadOperatorPolicies } from './load-operator-policies';
import {
  loadAddressLists,
  loadMembers,
  prefixesOfList,
  remoteIdsIn,
  sourcesAmong,
} from './load-remotes';
import { type LoadedRules, loadRules, type RuleSelection } from './load-rules';

/**
 * Some rules with all that they refer to, as one state of the database has them. It is nobody's
 * view: it holds every project's addresses, so a page or an answer must redact it first.
 */
export interface PolicySnapshot extends LoadedRules {
  /** In order of priority. `operatorRulesFor` picks an interface's from them. */
  readonly operatorPolicies: readonly OperatorPolicy[];
  /** Of each security group and address group that is a remote, in an operator rule too. */
  readonly addresses: ReadonlyMap<string, readonly Prefix[]>;
  /** For each security group that is a remote, the projects of its members. */
  readonly memberProjects: ReadonlyMap<string, readonly string[]>;
  readonly statelessGroups: ReadonlySet<string>;
}

/**
 * `db` must be a snapshot's, or a write's that holds its locks. Checks no permission. With `projectIds`
 * it has only the operator policies that can apply in those.
 */
export async function loadPolicySnapshot(
  db: Db,
  selection: RuleSelection,
  projectIds?: readonly string[],
): Promise<PolicySnapshot> {
  const { rules, unreadable } = await loadRules(db, selection);
  const operatorPolicies = await loadOperatorPolicies(db, projectIds);
  const operatorRules = operatorPolicies.flatMap((policy) => policy.rules);
  const everyRule = [...rules, ...operatorRules];
  const members = await loadMembers(db, remoteIdsIn(everyRule, 'group'));
  const lists = await loadAddressLists(db, remoteIdsIn(everyRule, 'address-group'));

  const addresses = new Map<string, readonly Prefix[]>();
  const errors = new Map<string, RangeError>();
  const read = (id: string, parse: () => readonly Prefix[]): void => {
    try {
      addresses.set(id, parse());
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      errors.set(id, error);
    }
  };
  for (const [id, held] of members) read(id, () => sourcesAmong(held.addresses));
  for (const [id, list] of lists) read(id, () => prefixesOfList(id, list));
  const errorOf = ({ remote }: Rule): RangeError | undefined =>
    'id' in remote ? errors.get(remote.id) : undefined;

  const [fatal] = operatorRules.flatMap((rule) => errorOf(rule) ?? []);
  if (fatal) throw fatal;

  return {
    operatorPolicies,
    rules,
    unreadable: [
      ...unreadable,
      ...rules.flatMap((rule) => {
        const error = errorOf(rule);
        return error ? { id: rule.id, groupId: rule.groupId, error } : [];
      }),
    ],
    addresses,
    memberProjects: new Map([...members].map(([id, { projectIds }]) => [id, projectIds])),
    statelessGroups: new Set(rules.filter((rule) => !rule.isStateful).map((rule) => rule.groupId)),
  };
}
