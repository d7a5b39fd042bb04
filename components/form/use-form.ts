'use client';

import { useState } from 'react';

import type { ActionContext, ActionResult, Failure } from '@/lib/panel/result';

import { changesBetween, type Describe, type FieldChange, isSame, sentence } from './changes';
import { useMarkUnsaved } from './unsaved';
import { type Outcome, useAction } from './use-action';
import { type ReviewState, useReview } from './use-review';

export type FieldErrors<Values> = Partial<Record<keyof Values, string>>;

export interface FormOptions<Values, T> extends Outcome<T> {
  /** The object as the page now has it. Keys are best named as the service names its fields. */
  initial: Values;
  revision?: number;
  /** `revision` is that of the object which the user was looking at. */
  submit: (
    values: Values,
    context: ActionContext,
    revision: number | undefined,
  ) => Promise<ActionResult<T>>;
  /** The change can alter traffic, so it is previewed. */
  previewed?: boolean;
  /** Saving it untouched is a change too, though it has a revision. */
  previewsUntouched?: boolean;
  /** Checked on submit, and from then on while typing. */
  validate?: (values: Values) => FieldErrors<Values>;
  /** Which field shows the error of a service's field that has another name. */
  aliases?: Record<string, keyof Values>;
  /** How a value reads in the notice of a stale edit, where it is an id or a code. */
  describe?: Describe<Values>;
}

/** What the form's shell needs, whatever its values. */
export interface FormState {
  /** `afterSuccess` stands in for `onSuccess` where the form has none. */
  submit(afterSuccess?: () => void): void;
  isPending: boolean;
  isDirty: boolean;
  /** Changes with each refusal, so that the shell can move the focus to it. */
  refusal: object | undefined;
  /** A refusal that no field shows. */
  failure: Failure | undefined;
  changedMeanwhile: FieldChange[];
  isPreviewed: boolean;
  review: ReviewState | undefined;
}

export interface Form<Values> extends FormState {
  values: Values;
  set(changes: Partial<Values>): void;
  /** The props of a field: `<TextField label="Name" {...form.field('name')} />`. */
  field<Name extends keyof Values & string>(
    name: Name,
  ): {
    name: Name;
    value: Values[Name];
    onChange: (value: Values[Name]) => void;
    error: string | undefined;
  };
}

export function useForm<Values extends object, T>(options: FormOptions<Values, T>): Form<Values> {
  const { run, isPending, failure } = useAction();
  const latest = { values: options.initial, revision: options.revision };
  const [startedFrom, setStartedFrom] = useState<typeof latest>();
  const [edits, setEdits] = useState<Partial<Values>>({});
  const [sent, setSent] = useState<Values>();
  const [invalidAttempt, setInvalidAttempt] = useState<object>();

  // Once told of a stale edit, the user's own edits are laid over the newer object.
  const isStale = failure?.code === 'RevisionNumberConstraintFailed';
  const base = isStale ? latest : (startedFrom ?? latest);
  const values = { ...base.values, ...edits };

  const ownErrors: FieldErrors<Values> = options.validate?.(values) ?? {};
  const serverErrors = placeErrors(failure, values, options.aliases);

  const isDirty = !isSame(values, base.values);
  useMarkUnsaved(isDirty);
  const isValid = !Object.values(ownErrors).some(Boolean);
  const isWorthPreviewing =
    options.previewed &&
    isValid &&
    (isDirty || options.previewsUntouched || base.revision === undefined);
  const send = (context: ActionContext) => options.submit(values, context, base.revision);
  const { review, save } = useReview(
    isWorthPreviewing ? JSON.stringify([values, base.revision]) : undefined,
    send,
  );
  // Once a save has been refused, the fields and the notice say why.
  const isRefused = failure && !failure.preview && !isStale && isSame(sent, values);

  function set(changes: Partial<Values>): void {
    setStartedFrom((current) => current ?? latest);
    setEdits((current) => ({ ...current, ...changes }));
  }

  function errorOf(name: keyof Values): string | undefined {
    const own = invalidAttempt || sent ? ownErrors[name] : undefined;
    return own ?? (isSame(sent?.[name], values[name]) ? serverErrors.get(name) : undefined);
  }

  function submit(afterSuccess?: () => void): void {
    if (!isValid) return setInvalidAttempt({});
    // A field can submit its form without the button, which waits for the preview.
    if (review?.isOutdated && !isRefused) return;
    setInvalidAttempt(undefined);
    setStartedFrom(base);
    setSent(values);
    run(options.previewed ? save : send, {
      success: options.success,
      onSuccess(value) {
        setEdits({});
        setStartedFrom(undefined);
        setSent(undefined);
        if (options.onSuccess) options.onSuccess(value);
        else afterSuccess?.();
      },
    });
  }

  return {
    values,
    set,
    field: (name) => ({
      name,
      value: values[name],
      onChange: (value) => set(only(name, value)),
      error: errorOf(name),
    }),
    submit,
    isPending,
    isDirty,
    isPreviewed: options.previewed ?? false,
    review: isRefused ? undefined : review,
    refusal: invalidAttempt ?? failure,
    failure: serverErrors.size > 0 && failure?.blockers.length === 0 ? undefined : failure,
    changedMeanwhile:
      isStale && startedFrom
        ? changesBetween(startedFrom.values, latest.values, options.describe)
        : [],
  };
}

function placeErrors<Values extends object>(
  failure: Failure | undefined,
  values: Values,
  aliases: Record<string, keyof Values> = {},
): Map<keyof Values, string> {
  const errors = new Map<keyof Values, string>();
  for (const { field, message } of failure?.fields ?? []) {
    const root = field.split(/[.[]/)[0] ?? field;
    const name = aliases[root] ?? (root as keyof Values);
    if (name in values && !errors.has(name)) errors.set(name, sentence(message));
  }
  return errors;
}

function only<Values, Name extends keyof Values>(name: Name, value: Values[Name]): Partial<Values> {
  const changes: Partial<Values> = {};
  changes[name] = value;
  return changes;
}
