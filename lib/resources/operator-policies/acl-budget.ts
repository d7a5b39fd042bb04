// OVN gets a policy once for each set of earlier, passing policies that some interface is under, so a
// few hundred rules and a member's combinations of groups could otherwise make millions of ACLs.
import { countAcls, type PortKind } from '@/lib/compile/ovn/operator/count-acls';
import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely } from '@/lib/db/query';
import { type Change, netChanges } from '@/lib/model/change';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { loadOperatorPolicies } from '@/lib/model/load-operator-policies';
import { groupBy } from '@/lib/policy/group-by';
import type { OperatorPolicy } from '@/lib/policy/operator/policy';
import type { Action } from '@/lib/policy/rule';

const MOST_ACLS = 50_000;
/** What one project's combinations of groups may add, so that it cannot use up the others' room. */
const MOST_FOR_COMBINATIONS = 5000;

export async function keepPoliciesWithinAcls(
  { db }: Write,
  changes: readonly Change[],
): Promise<void> {
  const policies = await loadOperatorPolicies(db);
  // Denies before every pass are written once, so members' combinations never stand in their way.
  const changed = new Set(changes.map(({ id }) => id));
  const firstPassing = policies.findIndex((policy) => has(policy, 'pass'));
  const mayMultiply = (policy: OperatorPolicy, at: number): boolean =>
    changed.has(policy.id) && (has(policy, 'allow') || (firstPassing >= 0 && at >= firstPassing));
  if (!policies.some(mayMultiply)) return;
  // Any project may yet get its first interface.
  const projectIds = new Set(policies.map(({ projectId }) => projectId ?? ''));
  const isPlain = policies.every(({ projectId, groupIds }) => !projectId && !groupIds);
  const kinds = [
    ...[...projectIds].map(inNoGroup),
    ...(isPlain ? [] : await loadKinds(db, policies)),
  ];
  if (countAcls(policies, kinds, MOST_ACLS) <= MOST_ACLS) return;
  const message =
    `The operator policies would take more than ${MOST_ACLS} ACLs, since a rule is written again for each project or ` +
    'group that may pass before it. Put the rules that nothing should skip before those that pass.';
  throw fieldError('LimitExceeded', 'rules', message);
}

/** Refuses a further combination of the groups that policies apply to, once a project's cost too much. */
export async function keepMembersWithinAcls(
  { db }: Write,
  changes: readonly Change[],
): Promise<void> {
  const regrouped = netChanges(changes, 'interface').flatMap(({ before, after }) =>
    after && String(before?.security_groups ?? []) !== String(after.security_groups) ? after : [],
  );
  for (const [projectId, ports] of groupBy(regrouped, (port) => port.project_id)) {
    const policies = await loadOperatorPolicies(db, [projectId]);
    const scoping = new Set(policies.flatMap(({ groupIds }) => groupIds ?? []));
    if (!ports.some((port) => port.security_groups.some((id) => scoping.has(id)))) continue;
    const plain = inNoGroup(projectId);
    const countWithout = async (ids: string[]): Promise<number> =>
      countAcls(policies, [plain, ...(await loadKinds(db, policies, { projectId, ids }))]);
    const most = countAcls(policies, [plain]) + MOST_FOR_COMBINATIONS;
    const count = await countWithout([]);
    if (count <= most || count <= (await countWithout(ports.map(({ id }) => id)))) continue;
    const message =
      "The project's interfaces are in too many different combinations of the groups that operator policies apply to. " +
      'Use a combination that another interface has.';
    throw fieldError('LimitExceeded', 'security_groups', message);
  }
}

function has({ rules }: OperatorPolicy, action: Action): boolean {
  return rules.some((rule) => rule.action === action);
}

function inNoGroup(projectId: string): PortKind {
  return { projectId, groupIds: [], isStateless: false };
}

/** Those of all interfaces, or of a project's but for some. */
function loadKinds(
  db: Db,
  policies: readonly OperatorPolicy[],
  only?: { projectId: string; ids: string[] },
): Promise<PortKind[]> {
  const scoping = [...new Set(policies.flatMap(({ groupIds }) => groupIds ?? []))];
  return kysely(db)
    .selectFrom('interfaces as i')
    .select((eb) => {
      const own = eb.selectFrom('memberships').whereRef('interface_id', '=', 'i.id');
      const scoped = own
        .select('security_group_id')
        .where('security_group_id', '=', anyOf(scoping))
        .orderBy('security_group_id');
      const stateless = own
        .innerJoin('securitygroups', 'securitygroups.id', 'security_group_id')
        .select('stateful')
        .where('stateful', '=', false);
      return [
        'i.project_id as projectId',
        arrayOf(scoped).as('groupIds'),
        eb.exists(stateless).$castTo<boolean>().as('isStateless'),
      ];
    })
    .distinct()
    .$if(!!only, (query) =>
      query
        .where('i.project_id', '=', only?.projectId ?? '')
        .where((eb) => eb.not(eb('i.id', '=', anyOf(only?.ids ?? [])))),
    )
    .execute();
}
