import { sql } from 'kysely';

import { listGuardrails } from '@/lib/analysis/guardrails/read';
import { withBoundGroups } from '@/lib/analysis/guardrails/scope';
import { isOperator } from '@/lib/auth/permissions';
import { anyOf, kysely } from '@/lib/db/query';
import { authorize, notFound } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { loadOperatorPolicies } from '@/lib/model/load-operator-policies';
import { Pace } from '@/lib/model/pace';
import { LAST_PRIORITY, type ShownOperatorPolicy } from '@/lib/model/schemas/operator-policies';
import { describeRule } from '@/lib/policy/describe-rule';
import { nameOf } from '@/lib/policy/name-of';
import { closureOf, priorityFor } from '@/lib/policy/guardrails/as-policy';
import { appliesTo, type PolicyTarget } from '@/lib/policy/operator/policy';
import { alwaysWith, shadowsOver, whateverIsListed } from '@/lib/policy/operator/shadowing';
import { withinReach } from '@/lib/resources/common/named-group';
import { getOperatorPolicy, listOperatorPolicies } from '@/lib/resources/operator-policies/read';
import { loadRuleUse, type RuleUse } from '@/lib/traffic/use';

import { type OperatorRuleRow, wordOperatorRules } from './operator-rules';

const RULES_LISTED = 4;
const ENTRIES_LISTED = 50;
const NEW_LIST = 'new';

export type PolicyHeading = Omit<ShownOperatorPolicy, 'rules'>;

export interface PolicyRow extends PolicyHeading {
  /** Null for every project. */
  projectName: string | null;
  /** In a list of policies, only the first few. */
  rules: OperatorRuleRow[];
  ruleCount: number;
}

/** An address group that a policy names, which the projects that it binds may read. */
export interface NamedList {
  id: string;
  name: string;
  firstEntries: string[];
  entryCount: number;
}

export interface PolicyView {
  policy: PolicyRow;
  lists: NamedList[];
  bindsNothing: boolean;
  /** By rule, in all projects. Only for operators. */
  uses: Map<string, RuleUse> | undefined;
  /** The rules that earlier ones keep from ever being reached. Only for operators. */
  shadowed: string[];
}

export interface PolicyChoices {
  projects: { id: string; name: string }[];
  /** After all the others. */
  freePriority: number | undefined;
}

export interface ClosureView {
  guardrail: { id: string; revision: number; name: string; text: string };
  heading: Pick<PolicyHeading, 'name' | 'description' | 'project_id' | 'security_group'>;
  priority: number | undefined;
  rules: Pick<OperatorRuleRow, 'action' | 'sentence'>[];
  /** What an operator should know before saving. A sentence or two each. */
  caveats: string[];
}

/** In the order in which they are tried. */
export async function viewOperatorPolicies(read: Read): Promise<PolicyRow[]> {
  return present(read, await listOperatorPolicies(read), RULES_LISTED);
}

export async function viewOperatorPolicy(read: Read, id: string): Promise<PolicyView> {
  const stored = await getOperatorPolicy(read, id);
  const [policy] = await present(read, [stored], Infinity);
  const lists = await kysely(read.db)
    .selectFrom('address_groups')
    .select(({ ref }) => [
      'id',
      'name',
      sql<string[]>`(${ref('addresses')})[1:${sql.lit(ENTRIES_LISTED)}]`.as('firstEntries'),
      sql<number>`cardinality(${ref('addresses')})`.as('entryCount'),
    ])
    .where('id', '=', anyOf(stored.rules.flatMap((rule) => rule.remote_address_group_id ?? [])))
    .orderBy('name')
    .execute();
  const name = stored.security_group;
  const scope = isOperator(read.actor) ? stored : { ...stored, project_id: read.actor.projectId };
  const bindsNothing =
    name !== null &&
    (await read.db.securityGroup.count({ where: { name, ...withinReach(scope) } })) === 0;
  const ruleIds = stored.rules.map((rule) => rule.id);
  const uses = isOperator(read.actor) ? await loadRuleUse(read, ruleIds) : undefined;
  const shadowed = isOperator(read.actor) ? await findShadowed(read, id) : [];
  return { policy: policy ?? notFound('Operator policy', id), lists, bindsNothing, uses, shadowed };
}

async function findShadowed({ db }: Read, id: string): Promise<string[]> {
  const policies = await loadOperatorPolicies(db);
  const policy = policies.find((each) => each.id === id) ?? notFound('Operator policy', id);
  const above = whateverIsListed(alwaysWith(policy, policies));
  const found = await new Pace().map(policy.rules, (rule) =>
    shadowsOver(rule, above).length > 0 ? [rule.id] : [],
  );
  return found.flat();
}

/** Those with rules that bind an interface which the actor may see, the first to be tried first. */
export async function viewPoliciesOver(
  { db }: Read,
  target: PolicyTarget,
): Promise<{ id: string; name: string; ruleCount: number }[]> {
  return (await loadOperatorPolicies(db, [target.projectId]))
    .filter((policy) => policy.rules.length > 0 && appliesTo(policy, target))
    .map(({ id, name, rules }) => ({ id, name, ruleCount: rules.length }));
}

export async function viewPolicyChoices(read: Read): Promise<PolicyChoices> {
  authorize(read, 'policies:manage');
  const projects = await read.db.project.findMany({
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  });
  return { projects, freePriority: await freePriority(read, 'last') };
}

/** The policy that would close what the guardrail of this name forbids. */
export async function viewClosure(read: Read, name: string): Promise<ClosureView | undefined> {
  authorize(read, 'policies:manage');
  const found = (await listGuardrails(read)).find((each) => each.name === name);
  if (!found) return undefined;
  const { id, revision_number, text, mode, project_id, security_group, bound_groups } =
    await withBoundGroups(read, found);
  const { rules, addresses, unnamed } = closureOf(found, NEW_LIST);
  const renamed = (bound_groups ?? []).filter((group) => group.name !== security_group);
  const caveats = [
    mode === 'only' &&
      'Keep it the last policy: what it passes skips every later one. What an earlier one allows or passes stays as it is.',
    addresses.length > 0 &&
      `Its ${addresses.length} prefixes are saved as an address group of project ${read.actor.projectName}, under the policy's name.`,
    renamed.length > 0 &&
      `A policy knows a group by its present name, so it leaves out ${renamed.map(nameOf).join(', ')}, which the guardrail still binds.`,
    unnamed.length > 0 &&
      `No rule can name ${unnamed.join(', ')}, which ${mode === 'only' ? 'is denied too' : 'stays as it is'}.`,
  ];
  const names = new Map([[NEW_LIST, name]]);
  return {
    guardrail: { id, revision: revision_number, name, text },
    heading: { name, description: 'Closes what a guardrail forbids', project_id, security_group },
    priority: await freePriority(read, mode === 'only' ? 'last' : 'first'),
    rules: rules.map((rule) => ({ action: rule.action, sentence: describeRule(rule, names) })),
    caveats: caveats.filter((caveat) => caveat !== false),
  };
}

async function freePriority({ db }: Read, place: 'first' | 'last'): Promise<number | undefined> {
  const rows = await db.operatorPolicy.findMany({
    select: { priority: true },
    orderBy: { priority: 'asc' },
  });
  const taken = rows.map(({ priority }) => priority);
  return priorityFor(place, taken, LAST_PRIORITY);
}

async function present(
  read: Read,
  policies: readonly ShownOperatorPolicy[],
  mostRules: number,
): Promise<PolicyRow[]> {
  const listed = ({ rules }: ShownOperatorPolicy): ShownOperatorPolicy['rules'] =>
    ['ingress', 'egress']
      .flatMap((direction) => rules.filter((rule) => rule.direction === direction))
      .slice(0, mostRules);
  const word = await wordOperatorRules(read, policies.flatMap(listed));
  const projects = await read.db.project.findMany({
    where: { id: { in: policies.flatMap(({ project_id }) => project_id ?? []) } },
    select: { id: true, name: true },
  });
  const projectNames = new Map(projects.map(({ id, name }) => [id, name]));
  return policies.map((policy) => ({
    ...policy,
    projectName: projectNames.get(policy.project_id ?? '') ?? null,
    rules: listed(policy).map(word),
    ruleCount: policy.rules.length,
  }));
}
