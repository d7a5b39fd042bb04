import { describeField } from '@/lib/activity/differences';
import { listGuardrails } from '@/lib/analysis/guardrails/read';
import type { GuardrailFields, ShownGuardrail } from '@/lib/analysis/guardrails/schema';
import { withBoundGroups } from '@/lib/analysis/guardrails/scope';
import {
  createGuardrail,
  deleteGuardrail,
  openGuardrails,
  replaceGuardrail,
} from '@/lib/analysis/guardrails/write';
import { isOperator } from '@/lib/auth/permissions';
import { checkDocument, ManifestError, type SourceDocument } from '@/lib/formats/documents';
import { GUARDRAIL_KIND as kind, guardrailManifest } from '@/lib/formats/guardrail-manifest';
import { refuseAt } from '@/lib/formats/policy-manifests/read';
import { EVERYONE } from '@/lib/model/access';
import { changedFields } from '@/lib/model/changed-fields';
import type { Write } from '@/lib/model/context';
import { isServiceError } from '@/lib/model/errors';
import type { Applied, ApplyOptions } from '@/lib/model/schemas/manifests';
import { quoted } from '@/lib/policy/parsed';

import { recordOrigins, withTakeover } from '../project-objects/origins';

/** A manifest finds its guardrail by name. A set owns what it creates, as it does groups. */
export async function applyGuardrails(
  write: Write,
  documents: readonly SourceDocument[],
  { set, prune }: ApplyOptions,
): Promise<Applied[]> {
  // A member's apply comes here too when it prunes, and leaves guardrails alone.
  if (documents.length === 0 && !isOperator(write.actor)) return [];
  await openGuardrails(write);
  const existing = await listGuardrails(write);
  const origins = await write.db.origin.findMany({
    where: { object_id: { in: existing.map(({ id }) => id) } },
  });
  const own = { project_id: write.actor.projectId, source_id: null, set_name: set ?? null };

  const applied: Applied[] = [];
  for (const document of documents) {
    const fields = await readManifest(write, document);
    if (applied.some(({ name }) => name === fields.name)) {
      refuseAt(document, ['metadata', 'name'], 'is the name of an earlier guardrail too');
    }
    const before = existing.find(({ name }) => name === fields.name);
    const saving = before
      ? replaceGuardrail(write, before, fields)
      : createGuardrail(write, fields);
    const after = await saving.catch(refuseGroupAt(document));
    const origin = origins.find(({ object_id }) => object_id === after.id);
    if (set && (!before || origin)) await recordOrigins(write, [{ ...own, object_id: after.id }]);
    const warning = await warnIfUnbound(write, after);
    applied.push({ ...withTakeover(toApplied(before, after), origin, set), warning });
  }
  if (!prune) return applied;

  for (const { id, name } of existing) {
    const origin = origins.find(({ object_id }) => object_id === id);
    const isOurs = origin?.set_name === set && origin?.project_id === own.project_id;
    if (!isOurs || applied.some((kept) => kept.id === id)) continue;
    await deleteGuardrail(write, { id });
    applied.push({ kind, name, id, result: 'pruned' });
  }
  return applied;
}

async function readManifest({ db }: Write, document: SourceDocument): Promise<GuardrailFields> {
  const checked = checkDocument(guardrailManifest, document);
  if (!checked.ok) throw new ManifestError(checked.problems);
  const { project, securityGroup = null, never, only = [], ...rest } = checked.value.spec;
  const found =
    project === EVERYONE
      ? { id: null }
      : ((await db.project.findUnique({ where: { id: project } })) ??
        (await db.project.findUnique({ where: { name: project } })));
  if (!found) refuseAt(document, ['spec', 'project'], `there is no project ${quoted(project)}`);
  return {
    ...checked.value.metadata,
    ...rest,
    project_id: found.id,
    security_group: securityGroup,
    mode: never ? 'never' : 'only',
    services: never ?? only,
  };
}

/** Gives the fault its file and line. */
function refuseGroupAt(document: SourceDocument): (error: unknown) => never {
  return (error) => {
    if (!isServiceError(error) || error.details.fields?.[0]?.field !== 'security_group')
      throw error;
    return refuseAt(document, ['spec', 'securityGroup'], error.message.replace(/\.$/, ''));
  };
}

async function warnIfUnbound(write: Write, guardrail: ShownGuardrail): Promise<string | undefined> {
  const { name, security_group, bound_groups } = await withBoundGroups(write, guardrail);
  if (security_group === null || bound_groups?.length) return undefined;
  return `Guardrail ${name} binds nothing: there is no security group ${quoted(security_group)}.`;
}

function toApplied(before: ShownGuardrail | undefined, after: ShownGuardrail): Applied {
  const { id, name } = after;
  if (!before) return { kind, name, id, result: 'created', details: [after.text] };
  const details = changedFields(before, after).map((each) => {
    const change = describeField(each, { before, after }, new Map());
    return `${change.field}: ${change.before ?? 'none'} → ${change.after ?? 'none'}`;
  });
  return { kind, name, id, result: details.length > 0 ? 'configured' : 'unchanged', details };
}
