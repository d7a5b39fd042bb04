import { refresh } from 'next/cache';
import { unstable_rethrow } from 'next/navigation';
import { z } from 'zod';

import type { Actor } from '@/lib/auth/permissions';
import { type Change, subjectsOfChanges } from '@/lib/model/change';
import type { Target, Write } from '@/lib/model/context';
import { isServiceError, ServiceError } from '@/lib/model/errors';
import { outageBehind } from '@/lib/model/outage';
import type { Subject } from '@/lib/model/subject';
import { uuid, validate } from '@/lib/model/validate';
import { currentRuntime, type Runtime } from '@/lib/runtime';
import type { WriteOptions } from '@/lib/write/types';

import { AccessLost, asShownUser } from './action-actor';
import type { ActionContext, ActionResult, Failure, Settled, Watched } from './result';

const SETTLE_MS = 2000;
/** The toast speaks for all that was saved, so past this many it gives no status. */
const MOST_WATCHED = 100;

const targetSchema = z.object({ id: uuid, revision: z.int32().nonnegative().optional() });
const reviewSchema = z.object({ token: z.string(), confirmed: z.boolean() }).optional();

const NEEDS_REVIEW: readonly Failure['code'][] = ['ImpactChanged', 'ConfirmationRequired'];
const PREVIEWED = {
  ok: false,
  code: 'Previewed',
  message: '',
  fields: [],
  blockers: [],
} satisfies Failure;

interface Options<T> {
  /** The object whose enforcement the answer should wait for, briefly. */
  settle?: (value: T) => Subject | undefined;
  /** Other objects that the change reaches. It reads as enforced only when none of them lags. */
  reaches?: (value: T) => Subject[];
  /** The change deletes that object, so the page cannot ask about it afterwards. */
  deletes?: true;
  /** Off when the form leaves a page that the change has removed. */
  refresh?: boolean;
}

/**
 * Runs a server action's work as the signed-in user, in the project that the page showed, and in one
 * transaction. Its value is sent to the browser.
 */
export async function perform<T>(
  context: ActionContext,
  work: (write: Write) => Promise<T>,
  { undoes, ...options }: Options<T> & Pick<WriteOptions, 'undoes'> = {},
): Promise<ActionResult<T>> {
  const { intent, ...rest } = { ...context };
  if (intent === 'preview') return withPreview(context, PREVIEWED, work);
  // With no `settle`, the changes themselves say what to wait for: "saved" must not pass for "done".
  let subjects: Subject[] = [];
  const found = { settle: () => subjects[0], reaches: () => subjects.slice(1) };
  const watching = async (write: Write): Promise<T> => {
    const changes: Change[] = [];
    const announce = (change: Change): void => {
      changes.push(change);
      write.announce(change);
    };
    const value = await work({ ...write, announce });
    subjects = subjectsOfChanges(write.actor, changes);
    if (subjects.length > MOST_WATCHED) subjects = [];
    return value;
  };
  const write = (runtime: Runtime, actor: Actor): Promise<T> =>
    runtime.write(actor, watching, { review: validate(reviewSchema, intent), undoes });
  const result = await performInSteps(
    rest,
    write,
    options.settle ? options : { ...options, ...found },
  );
  if (result.ok || !NEEDS_REVIEW.includes(result.code)) return result;
  return withPreview(context, result, work);
}

async function withPreview(
  context: ActionContext,
  outcome: Failure,
  work: (write: Write) => Promise<unknown>,
): Promise<Failure> {
  try {
    return await asShownUser(context, async (actor) => {
      const { impact, maps } = await currentRuntime().preview(actor, work);
      return { ...outcome, preview: { impact, maps: await maps() } };
    });
  } catch (error) {
    return toFailure(error);
  }
}

/** For work that opens its own transaction, after a step too slow for one, such as hashing. */
export async function performInSteps<T>(
  context: ActionContext,
  work: (runtime: Runtime, actor: Actor) => Promise<T>,
  options: Options<T> = {},
): Promise<ActionResult<T>> {
  const startedAt = performance.now();
  let value: T;
  try {
    value = await asShownUser(context, (actor) => {
      if (context.intent) throw new ServiceError('HTTPBadRequest', 'This cannot be previewed.');
      return work(currentRuntime(), actor);
    });
  } catch (error) {
    const failure = toFailure(error);
    // The form compares the fresh page with what it started from, to show what changed.
    if (failure.code === 'RevisionNumberConstraintFailed') refresh();
    return failure;
  }
  const subject = options.settle?.(value);
  const settled = subject && (await settle(subject, options.reaches?.(value) ?? [], startedAt));
  if (options.refresh ?? true) refresh();
  return { ok: true, value, settled: settled && { ...settled, isFinal: options.deletes } };
}

/** An action's arguments come from the network, whatever their types say. Call inside `perform`. */
export function checkedTarget(target: unknown): Target {
  return validate(targetSchema, target);
}

export function checkedId(id: unknown): string {
  return checkedTarget({ id }).id;
}

async function settle(subject: Subject, others: Subject[], startedAt: number): Promise<Settled> {
  const watched = await Promise.all([watch(subject), ...others.map(watch)]);
  return { watched, elapsedMs: Math.round(performance.now() - startedAt) };
}

async function watch(subject: Subject): Promise<Watched> {
  const { enforcement, log } = currentRuntime();
  // The change is saved by now, so a failure here must not be reported as a failure to save.
  const status = await enforcement.settle(subject, SETTLE_MS).catch((error: unknown) => {
    log.error({ err: error }, 'Could not read the status of a saved change');
    return undefined;
  });
  return { subject, status };
}

function toFailure(error: unknown): Failure {
  unstable_rethrow(error);
  if (error instanceof AccessLost) {
    return { ok: false, code: error.code, message: error.message, fields: [], blockers: [] };
  }
  if (isServiceError(error)) {
    const { fields = [], blockers = [] } = error.details;
    return { ok: false, code: error.code, message: error.message, fields, blockers };
  }
  const { log, request } = currentRuntime();
  log.error({ err: error }, 'A server action failed');
  const outage = outageBehind(error);
  if (outage) return toFailure(outage);
  const message = `Something went wrong on the server. Its log has the cause under ${request?.id}.`;
  return { ok: false, code: 'InternalServerError', message, fields: [], blockers: [] };
}
