import { EVERYONE, notFound } from '@/lib/model/access';
import type { Read, Write } from '@/lib/model/context';
import { fieldError, isServiceError } from '@/lib/model/errors';
import { SHAREABLE_KINDS, type ShareableKind } from '@/lib/model/schemas/shares';
import type { Names } from '@/lib/policy/describe-rule';
import type { RuleFields } from '@/lib/policy/rule';
import { resolveReference } from '@/lib/resources/common/references';
import { listOperatorPolicies } from '@/lib/resources/operator-policies/read';
import {
  deleteOperatorPolicy,
  openOperatorPolicies,
} from '@/lib/resources/operator-policies/write';
import { RULE_COLUMNS } from '@/lib/resources/shares/shareable';

/** Deletes all of them or none. */
export async function deleteNamedPolicies(write: Write, names: readonly string[]): Promise<void> {
  await openOperatorPolicies(write);
  if (names.length === 0) throw fieldError('HTTPBadRequest', 'name', 'Name a policy to delete.');
  const policies = await listOperatorPolicies(write);
  for (const name of new Set(names)) {
    const policy = policies.find((each) => each.name === name);
    await deleteOperatorPolicy(write, { id: policy?.id ?? notFound('Operator policy', name) });
  }
}

/** The `project_id` for a project's name or id, or for `*`. Undefined if there is no such project. */
export async function findScope({ db }: Read, project: string): Promise<string | null | undefined> {
  if (project === EVERYONE) return null;
  const found =
    (await db.project.findUnique({ where: { id: project } })) ??
    (await db.project.findUnique({ where: { name: project } }));
  return found?.id;
}

/** For each object that the rules name, `project/name` where that stands for it alone, and otherwise its id. */
export async function qualifiedNames(read: Read, rules: readonly RuleFields[]): Promise<Names> {
  const projects = await read.db.project.findMany({ select: { id: true, name: true } });
  const projectNames = new Map(projects.map(({ id, name }) => [id, name]));
  const names = new Map<string, string>();
  for (const kind of SHAREABLE_KINDS) {
    for (const id of new Set(rules.flatMap((rule) => rule[RULE_COLUMNS[kind]] ?? []))) {
      const { name, project_id } = await resolveReference(read, kind, id);
      const spelling = `${projectNames.get(project_id)}/${name}`;
      names.set(id, (await findObject(read, kind, spelling)) === id ? spelling : id);
    }
  }
  return names;
}

/** The id that a reference stands for; undefined if there is none, and null if there are several. */
export function findObject(
  read: Read,
  kind: ShareableKind,
  reference: string,
): Promise<string | null | undefined> {
  return resolveReference(read, kind, reference).then(
    ({ id }) => id,
    (error: unknown) => {
      if (!isServiceError(error)) throw error;
      return error.status === 404 ? undefined : null;
    },
  );
}
