import { isDeepStrictEqual } from 'node:util';

import { quoted } from '@/lib/policy/parsed';

import { authorize, notFound } from '../access';
import type { Target, Write } from '../context';
import { fieldError, ServiceError } from '../errors';
import { validate } from '../validate';
import { getGuardrail, presentGuardrail } from './read';
import { type GuardrailFields, guardrailInput, type ShownGuardrail } from './schema';

/** Held by whoever changes a guardrail. */
export async function openGuardrails(write: Write): Promise<void> {
  authorize(write, 'guardrails:manage');
  await write.lock('guardrail list');
}

/** What already breaks it is left as it is, and becomes a finding. */
export async function createGuardrail(write: Write, input: unknown): Promise<ShownGuardrail> {
  await openGuardrails(write);
  const id = crypto.randomUUID();
  const fields = await checkFields(write, id, input);
  const after = presentGuardrail(await write.db.guardrail.create({ data: { id, ...fields } }));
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
  const fields = await checkFields(write, id, input);
  if (isDeepStrictEqual(before, { ...before, ...fields })) return before;

  const data = { ...fields, revision_number: { increment: 1 } };
  const after = presentGuardrail(await write.db.guardrail.update({ where: { id }, data }));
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

async function checkFields(write: Write, id: string, input: unknown): Promise<GuardrailFields> {
  const fields = validate(guardrailInput, input);
  const { name, project_id } = fields;
  if (await write.db.guardrail.count({ where: { name, id: { not: id } } })) {
    throw fieldError('Conflict', 'name', `A guardrail named ${quoted(name)} already exists.`);
  }
  if (fields.security_group) await refuseReference(write, fields.security_group);
  if (project_id === null) return fields;
  await write.pin(project_id);
  const exists = await write.db.project.count({ where: { id: project_id } });
  return exists ? fields : notFound('Project', project_id, 'project_id');
}

/** Elsewhere a group may be given by its id or as `project/name`. Here that would bind nothing. */
async function refuseReference({ db }: Write, given: string): Promise<void> {
  if (await db.securityGroup.count({ where: { name: given } })) return;
  const [project, ...rest] = given.split('/');
  const qualified = { name: rest.join('/'), project: { OR: [{ name: project }, { id: project }] } };
  const meant = await db.securityGroup.findFirst({
    where: rest.length > 0 ? qualified : { id: given },
  });
  if (!meant) return;
  const message = `A guardrail takes a group's name alone. Write ${quoted(meant.name)}.`;
  throw fieldError('InvalidInput', 'security_group', message);
}
