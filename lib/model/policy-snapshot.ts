import type { Db } from '@/lib/db/database';
import { type Prefix, storedPrefix } from '@/lib/policy/prefix';
import type { Rule } from '@/lib/policy/rule';

import { loadAddressLists, loadMembers, remoteIdsIn, sourcesAmong } from './load-remotes';
import { type LoadedRules, loadRules, type RuleSelection } from './load-rules';

/**
 * Some rules with all that they refer to, as one state of the database has them. It is nobody's
 * view: it holds every project's addresses, so a page or an answer must redact it first.
 */
export interface PolicySnapshot extends LoadedRules {
  /** Of each security group and address group that is a remote. */
  readonly addresses: ReadonlyMap<string, readonly Prefix[]>;
  /** For each security group that is a remote, the projects of its members. */
  readonly memberProjects: ReadonlyMap<string, readonly string[]>;
  readonly statelessGroups: ReadonlySet<string>;
}

/** `db` must be a snapshot's, or a write's that holds its locks. Checks no permission. */
export async function loadPolicySnapshot(
  db: Db,
  selection: RuleSelection,
): Promise<PolicySnapshot> {
  const { rules, unreadable } = await loadRules(db, selection);
  const members = await loadMembers(db, remoteIdsIn(rules, 'group'));
  const lists = await loadAddressLists(db, remoteIdsIn(rules, 'address-group'));

  const addresses = new Map<string, Prefix[]>();
  const errors = new Map<string, RangeError>();
  const read = (id: string, parse: () => Prefix[]): void => {
    try {
      addresses.set(id, parse());
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      errors.set(id, error);
    }
  };
  for (const [id, held] of members) read(id, () => sourcesAmong(held.addresses));
  for (const [id, list] of lists) read(id, () => list.map(storedPrefix));
  const errorOf = ({ remote }: Rule): RangeError | undefined =>
    'id' in remote ? errors.get(remote.id) : undefined;

  return {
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
