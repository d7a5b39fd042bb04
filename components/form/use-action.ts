'use client';

import { unstable_rethrow } from 'next/navigation';
import { startTransition, useState, useTransition } from 'react';

import { useActionContext } from '@/components/session/actor';
import { announceSaved } from '@/components/status/saved-toast';
import { BODY_TOO_LARGE } from '@/lib/model/limits';
import type { ActionResult, BoundAction, Failure } from '@/lib/panel/result';

const NO_ANSWER: Failure = {
  ok: false,
  code: 'ServiceUnavailable',
  message:
    'The server did not answer, so this may or may not have been saved. Check your connection and try again.',
  fields: [],
  blockers: [],
};

export interface Outcome<T> {
  /** The toast after a success, such as "Port group created". */
  success?: string;
  onSuccess?: (value: T) => void;
}

export interface ActionRunner {
  run<T>(action: BoundAction<T>, outcome?: Outcome<T>): void;
  isPending: boolean;
  failure: Failure | undefined;
  clearFailure(): void;
}

export function answerOf<T>(action: () => Promise<ActionResult<T>>): Promise<ActionResult<T>> {
  return action().catch((error: unknown) => {
    unstable_rethrow(error);
    const { message = '' } = error as Partial<Error>;
    if (!message.startsWith(BODY_TOO_LARGE)) return NO_ANSWER;
    return { ...NO_ANSWER, code: 'RequestEntityTooLarge', message };
  });
}

/** Calls a server action, and keeps whether it is under way and why it was refused. */
export function useAction(): ActionRunner {
  const context = useActionContext();
  const [isPending, startAction] = useTransition();
  const [failure, setFailure] = useState<Failure>();

  function run<T>(action: BoundAction<T>, outcome: Outcome<T> = {}): void {
    if (isPending) return;
    startAction(async () => {
      const result = await answerOf(() => action(context));
      if (result.ok && outcome.success) announceSaved(outcome.success, result.settled);
      // In a transition, so that the outcome appears together with the refreshed page.
      startTransition(() => {
        setFailure(result.ok ? undefined : result);
        if (result.ok) outcome.onSuccess?.(result.value);
      });
    });
  }

  return { run, isPending, failure, clearFailure: () => setFailure(undefined) };
}
