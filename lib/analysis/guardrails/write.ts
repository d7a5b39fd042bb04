import { isDeepStrictEqual } from 'node:util';

import { authorize, notFound } from '@/lib/model/access';
import type { Target, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';
import { requireNamedGroup } from '@/lib/resources/common/named-group';

import { getGuardrail, presentGuardrail } from './read';
import { type GuardrailFields, guardrailInput, type ShownGuardrail } from './schema';
import { bindNamedGroups } from './scope';

/** Held by whoever changes a guardrail. */
export async function openGuardrails(write: Write): Promise<void> {
  authorize(write, 'guardrails:manage');
  await write.lock('guardrail list');
}

/** What already breaks it is left as it is, and becomes a finding. */
export async function createGuardrail(write: Write, input: unknown): Promise<ShownGuardrail> {
  await openGuardrails(write);
  const id = crypto.randomUUID();
  const fields = await checkFields(write, input);
  const after = presentGuardrail(await write.db.guardrail.create({ data: { id, ...fields } }));
  await bindNamedGroups(write.db, after);
  write.announce({ kind: 'guardrail', id, projectId: after.project_id, after });
  return after;
}

export async function replaceGuardrail(
  write: Write,
  target: Target,
  input: unknown,
): Promise<ShownGuardrail> {
  const before = await openOne(write, target);
  const { id } = before;
  const fields = await checkFields(write, input, before);
  if (isDeepStrictEqual(before, { ...before, ...fields })) return before;

  const data = { ...fields, revision_number: { increment: 1 } };
  const after = presentGuardrail(await write.db.guardrail.update({ where: { id }, data }));
  if (after.security_group !== before.security_group) await bindNamedGroups(write.db, after);
  // The entry shows both states, so a project reads it only if both bound that project.
  const projectId = before.project_id === after.project_id ? after.project_id : null;
  write.announce({ kind: 'guardrail', id, projectId, before, after });
  return after;
}

export async function deleteGuardrail(write: Write, target: Target): Promise<void> {
  const before = await openOne(write, target);
  const { id } = before;
  await write.db.guardrail.delete({ where: { id } });
  write.announce({ kind: 'guardrail', id, projectId: before.project_id, before });
}

async function openOne(write: Write, { id, revision }: Target): Promise<ShownGuardrail> {
  await openGuardrails(write);
  const guardrail = await getGuardrail(write, id);
  if (revision !== undefined && revision !== guardrail.revision_number) {
    throw new ServiceError('RevisionNumberConstraintFailed', 'This was changed meanwhile.');
  }
  return guardrail;
}

async function checkFields(
  write: Write,
  input: unknown,
  before?: ShownGuardrail,
): Promise<GuardrailFields> {
  const fields = validate(guardrailInput, input);
  const { name, project_id, security_group } = fields;
  if (name !== before?.name && (await write.db.guardrail.count({ where: { name } }))) {
    throw fieldError('Conflict', 'name', `A guardrail named ${quoted(name)} already exists.`);
  }
  if (project_id !== null) {
    await write.pin(project_id);
    const exists = await write.db.project.count({ where: { id: project_id } });
    if (!exists) notFound('Project', project_id, 'project_id');
  }
  // A member who renames or deletes the group must not stop an operator's next apply.
  if (project_id !== before?.project_id || security_group !== before.security_group) {
    await requireNamedGroup(write.db, fields, 'guardrail');
  }
  return fields;
}
