import { isOperator } from '@/lib/auth/permissions';
import {
  type FieldPath,
  ManifestError,
  type Problem,
  type SourceDocument,
} from '@/lib/formats/documents';
import {
  type DeclaredPolicy,
  OPERATOR_POLICY_KIND as kind,
  readOperatorPolicy,
} from '@/lib/formats/operator-policy-manifest';
import { refuseAt } from '@/lib/formats/policy-manifests/read';
import {
  NAMED_KIND_LIST,
  NAMED_KINDS,
  type NamedKind,
} from '@/lib/formats/policy-manifests/schema';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { isServiceError } from '@/lib/model/errors';
import type { Applied, ApplyOptions } from '@/lib/model/schemas/manifests';
import type { ShownOperatorPolicy } from '@/lib/model/schemas/operator-policies';
import { checkLimit } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';
import { withinReach } from '@/lib/resources/common/named-group';
import { resolveReference } from '@/lib/resources/common/references';
import { listOperatorPolicies } from '@/lib/resources/operator-policies/read';
import {
  deleteOperatorPolicy,
  openOperatorPolicies,
} from '@/lib/resources/operator-policies/write';
import { RULE_COLUMNS } from '@/lib/resources/shares/shareable';

import { findScope } from '../operator-policies/named';
import { savePolicy, toWantedRule, type WantedPolicy } from '../operator-policies/save';
import { recordOrigins, withTakeover } from '../project-objects/origins';
import type { Indexes } from './match';

const PATHS: Record<string, FieldPath> = {
  name: ['metadata', 'name'],
  priority: ['spec', 'priority'],
  security_group: ['spec', 'securityGroup'],
};

/** Throws a `ManifestError` with the faults of them all. */
export function readOperatorPolicies(
  write: Write,
  documents: readonly SourceDocument[],
): DeclaredPolicy[] {
  if (documents.length > 0) authorize(write, 'policies:manage');
  const problems: Problem[] = [];
  const seen = new Set<string>();
  const most = write.limits.operatorRules;
  let count = 0;
  const declared = documents.flatMap((source) => {
    try {
      const policy = readOperatorPolicy(source, most);
      checkLimit('files', (count += policy.rules.length), most, 'operator rules in all');
      if (seen.size < seen.add(policy.metadata.name).size) return policy;
      return refuseAt(source, ['metadata', 'name'], 'is the name of an earlier policy too');
    } catch (error) {
      if (!(error instanceof ManifestError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  });
  if (problems.length > 0) throw new ManifestError(problems);
  return declared;
}

/** Call once the groups are made, and before any is pruned. A manifest finds its policy by name. */
export async function applyOperatorPolicies(
  write: Write,
  declared: readonly DeclaredPolicy[],
  indexes: Indexes,
  { set, prune }: ApplyOptions,
): Promise<Applied[]> {
  // A member's apply comes here too when it prunes, and leaves policies alone.
  if (declared.length === 0 && !(prune && isOperator(write.actor))) return [];
  await openOperatorPolicies(write);
  const existing = await listOperatorPolicies(write);
  const rows = await write.db.origin.findMany({
    where: { object_id: { in: existing.map(({ id }) => id) } },
  });
  const origins = new Map(rows.map((origin) => [origin.object_id, origin]));
  const own = { project_id: write.actor.projectId, source_id: null, set_name: set ?? null };
  const names = new Set(declared.map(({ metadata }) => metadata.name));
  const others = existing.filter(({ name }) => !names.has(name));
  const gone = others.filter(({ id }) => {
    const origin = origins.get(id);
    return prune && origin?.set_name === set && origin?.project_id === own.project_id;
  });
  refuseTies(
    declared,
    others.filter((policy) => !gone.includes(policy)),
  );

  // First, so that an undo, which goes backwards, takes the new ones away before it restores these.
  const pruned: Applied[] = [];
  for (const { id, name } of gone) {
    await deleteOperatorPolicy(write, { id });
    pruned.push({ kind, name, id, result: 'pruned' });
  }
  const applied: Applied[] = [];
  for (const each of declared) {
    const before = existing.find(({ name }) => name === each.metadata.name);
    const wanted = await resolvePolicy(write, each, indexes);
    const { policy, ...outcome } = await savePolicy(write, before, wanted).catch(refuseIn(each));
    const { id, name } = policy;
    const origin = origins.get(id);
    if (set && (!before || origin)) await recordOrigins(write, [{ ...own, object_id: id }]);
    const hasTags = each.rules.some(({ tags }) => tags.length > 0);
    const warning = hasTags ? `Operator policy ${name} keeps no tags on its rules.` : undefined;
    const subject = { kind: 'operator_policy', id } as const;
    applied.push(withTakeover({ kind, name, id, ...outcome, subject, warning }, origin, set));
  }
  return [...applied, ...pruned];
}

/** Says so where a policy of the files, or one whose group was just pruned, is left without a group to bind. */
export async function warnOfUnbound(write: Write, applied: readonly Applied[]): Promise<Applied[]> {
  const concerns = (each: Applied, { id, security_group }: ShownOperatorPolicy): boolean =>
    each.result === 'pruned'
      ? each.kind === 'SecurityGroup' && each.name === security_group
      : each.id === id;
  const marked = [...applied];
  if (!applied.some((each) => each.kind === kind || each.result === 'pruned')) return marked;
  for (const policy of await listOperatorPolicies(write)) {
    const { security_group: name, project_id } = policy;
    const at = marked.findLastIndex((each) => concerns(each, policy));
    const each = marked[at];
    if (name === null || !each) continue;
    // A member must not learn what groups other projects have.
    const scope = {
      ...policy,
      project_id: isOperator(write.actor) ? project_id : write.actor.projectId,
    };
    if (await write.db.securityGroup.count({ where: { name, ...withinReach(scope) } })) continue;
    const where = scope.project_id === null ? '' : ' in the project';
    const warning = `Operator policy ${policy.name} binds nothing${where}: there is no security group ${quoted(name)}.`;
    marked[at] = { ...each, warning: [each.warning, warning].filter(Boolean).join(' ') };
  }
  return marked;
}

/** Judges the priorities as the apply leaves them, so two policies may swap theirs. */
function refuseTies(
  declared: readonly DeclaredPolicy[],
  staying: readonly ShownOperatorPolicy[],
): void {
  const holders = new Map(staying.map(({ priority, name }) => [priority, name]));
  for (const { source, metadata, spec } of declared) {
    const holder = holders.get(spec.priority);
    if (holder !== undefined) {
      const message = `${spec.priority} is the priority of policy ${quoted(holder)} too; each needs its own`;
      refuseAt(source, ['spec', 'priority'], message);
    }
    holders.set(spec.priority, metadata.name);
  }
}

async function resolvePolicy(
  write: Write,
  { source, metadata, spec, rules }: DeclaredPolicy,
  indexes: Indexes,
): Promise<WantedPolicy> {
  const project_id = await findScope(write, spec.project);
  if (project_id === undefined)
    refuseAt(source, ['spec', 'project'], `there is no project ${quoted(spec.project)}`);

  // Unlike a group's rule, it may name what another project has not shared.
  const resolve = async (of: NamedKind, reference: string, path: FieldPath): Promise<string> => {
    if (indexes[of].has(reference)) return indexes[of].resolve(reference, source, path);
    const found = await resolveReference(write, NAMED_KINDS[of].object, reference).catch(
      (error: unknown) => {
        if (!isServiceError(error)) throw error;
        const hint = error.status === 404 ? " For another project's, write project/name." : '';
        return refuseAt(source, path, error.message + hint);
      },
    );
    return found.id;
  };
  const wanted = [];
  for (const declared of rules) {
    const rule = toWantedRule(declared);
    for (const of of NAMED_KIND_LIST) {
      const { field, object } = NAMED_KINDS[of];
      const column = RULE_COLUMNS[object];
      rule[column] &&= await resolve(of, rule[column], [...declared.path, field]);
    }
    wanted.push(rule);
  }
  const { priority, securityGroup: security_group = null } = spec;
  return { ...metadata, priority, project_id, security_group, rules: wanted };
}

/** Gives a service's refusal its file, line and field. */
function refuseIn({ source, rules }: DeclaredPolicy): (error: unknown) => never {
  return (error) => {
    const [problem] = (isServiceError(error) && error.details.fields) || [];
    if (!problem) throw error;
    const [, position] = /^rules\[(\d+)\]/.exec(problem.field) ?? [];
    const path = rules[Number(position)]?.path ?? PATHS[problem.field] ?? ['spec'];
    return refuseAt(source, path, problem.message.replace(/\.$/, ''));
  };
}
