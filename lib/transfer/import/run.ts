import type { Actor } from '@/lib/auth/permissions';
import {
  ImportError,
  type ImportLimits,
  type ImportPlan,
  WHOLE_FILE,
} from '@/lib/formats/import/plan';
import { readImport } from '@/lib/formats/import/read';
import type { Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { updateQuota } from '@/lib/resources/common/quotas';
import { updateSecurityGroup } from '@/lib/resources/security-groups/write';
import type { Store } from '@/lib/write/types';

import { recordOrigins } from '../project-objects/origins';
import { insertBareGroups, insertPortGroups, swapRules } from '../project-objects/write';
import { withKnownRules } from './known-rules';
import { type PreparedImport, prepareImport } from './prepare';
import type { ImportOptions, ImportProgress, ImportSummary } from './schema';
import { describeShortfall } from './wording';

export type OnProgress = (progress: ImportProgress) => void;

const FIELDS = {
  unreadable: 'file',
  limit: 'file',
  'needs-group': 'group',
  'needs-policy': 'policy',
};

export function readPlan(content: Uint8Array, limits: ImportLimits, group?: string): ImportPlan {
  return refusingFaults(() => readImport(content, limits, { group }));
}

/** The field of a refusal tells a client what to ask for. */
export function refusingFaults<Plan>(read: () => Plan): Plan {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ImportError)) throw error;
    const code = error.reason === 'limit' ? 'LimitExceeded' : 'InvalidInput';
    throw fieldError(code, FIELDS[error.reason], error.message);
  }
}

/** Imports in one transaction; or, for a dry run, makes the same transaction and rolls it back. */
export async function runImport(
  store: Store,
  actor: Actor,
  plan: ImportPlan,
  options: ImportOptions,
  onProgress: OnProgress = () => {},
): Promise<ImportSummary> {
  const { dry_run: isPreview, raise_quota: mayRaise, token } = options;
  const isHeldBack = ({ shortfalls }: ImportSummary): boolean => shortfalls.length > 0 && !mayRaise;
  const work = async (write: Write): Promise<ImportSummary> => {
    onProgress({ stage: 'comparing', done: 0, total: plan.rules.length });
    const prepared = await prepareImport(write, await withKnownRules(write, plan), options);
    const { summary } = prepared;
    if (!isPreview && options.strict) refuseIfSkipping(summary);
    if (!isHeldBack(summary)) await carryOut(write, prepared, onProgress);
    else if (!isPreview) throw overQuota(summary);
    return summary;
  };
  if (!isPreview) {
    const review = token === undefined ? undefined : { token, confirmed: true };
    const breaches: string[] = [];
    const onBreaches = (messages: string[]): void => void breaches.push(...messages);
    const done = await store.write(actor, work, { review, onBreaches });
    for (const message of breaches) {
      done.report.push({ place: WHOLE_FILE.label, level: 'warning', message });
    }
    return done;
  }

  const attempts: ImportSummary[] = [];
  const { impact } = await store.preview(actor, async (write) => attempts.push(await work(write)));
  const summary = attempts.at(-1) as ImportSummary;
  const cases = impact.cases.filter((each) => each.interface_count > 0);
  return {
    ...summary,
    groups: summary.groups.map((group) => (group.is_new ? { ...group, id: null } : group)),
    impact: isHeldBack(summary) ? undefined : { ...impact, cases },
  };
}

async function carryOut(
  write: Write,
  { inProject, groups, portGroups, rules, remove, summary }: PreparedImport,
  onProgress: OnProgress,
): Promise<void> {
  const { projectId, origins } = inProject;
  if (summary.shortfalls.length > 0) {
    const limits = summary.shortfalls.map(({ resource, needed }) => [resource, needed]);
    await updateQuota(write, projectId, Object.fromEntries(limits));
  }
  for (const { id, held, planned } of groups) {
    const { stateful = held?.stateful } = planned;
    if (held && held.stateful !== stateful) await updateSecurityGroup(write, { id }, { stateful });
  }
  await insertBareGroups(
    write,
    groups.flatMap(({ id, name, held, planned: { description, tags, stateful = true } }) =>
      held ? [] : { id, name, description, tags, stateful },
    ),
  );
  await recordOrigins(
    write,
    groups.flatMap(({ id, planned: { sourceId = id } }) => {
      const { source_id = null, set_name = null } = origins.get(id) ?? {};
      const isKnown = sourceId === id || source_id !== null;
      return isKnown ? [] : { object_id: id, project_id: projectId, source_id: sourceId, set_name };
    }),
  );
  await insertPortGroups(write, portGroups);
  const total = rules.length;
  await swapRules(write, { remove, add: rules }, (done) => {
    onProgress({ stage: 'writing', done, total });
  });
  onProgress({ stage: 'checking', done: total, total });
}

function refuseIfSkipping({ report }: ImportSummary): void {
  const first = report.find(({ level }) => level === 'skipped');
  if (!first) return;
  const message = `Nothing was imported, since not all of it can be. ${first.place}: ${first.message}`;
  throw fieldError('InvalidInput', 'file', message);
}

function overQuota({ shortfalls }: ImportSummary): ServiceError {
  const needs = shortfalls.map(describeShortfall).join(' ');
  const message = `${needs} An operator can raise it. Nothing was imported.`;
  return new ServiceError('OverQuota', message);
}
