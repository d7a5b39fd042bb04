'use client';

import { useEffect, useEffectEvent, useState } from 'react';

import { useActionContext } from '@/components/session/actor';
import type { ActionResult, BoundAction, ChangePreview, Failure } from '@/lib/panel/result';

import { answerOf } from './use-action';

const TYPING_PAUSE_MS = 250;

export interface ReviewState {
  preview: ChangePreview | undefined;
  /** Why saving would be refused. */
  refusal: Failure | undefined;
  /** The input has changed, and its preview is on the way. Until it is shown, nothing is saved. */
  isOutdated: boolean;
  /** A save was turned back, because its impact was no longer the one on the screen. */
  hasMoved: boolean;
  isConfirmed: boolean;
  needsConfirming: boolean;
  setConfirmed(isConfirmed: boolean): void;
}

interface Answer extends Partial<Pick<ReviewState, 'preview' | 'refusal' | 'hasMoved'>> {
  key: string;
}

interface Reviewer<T> {
  /** Undefined while there is nothing to preview. */
  review: ReviewState | undefined;
  /** Saves the change if its impact is the previewed one, and is confirmed where it must be. */
  save(): Promise<ActionResult<T>>;
}

/**
 * Keeps the preview of a change level with its input. `key` stands for the input, and is undefined
 * while there is none worth previewing.
 */
export function useReview<T>(key: string | undefined, action: BoundAction<T>): Reviewer<T> {
  const context = useActionContext();
  const [answer, setAnswer] = useState<Answer>();
  const [confirmedToken, setConfirmedToken] = useState<string>();
  const [unconfirmedToken, setUnconfirmedToken] = useState<string>();
  const current = answer?.key === key ? answer : undefined;

  const ask = async (key: string): Promise<Answer> => {
    const result = await answerOf(() => action({ ...context, intent: 'preview' }));
    if (result.ok) throw new TypeError('The action saved a change that was only to be previewed.');
    return result.preview ? { key, preview: result.preview } : { key, refusal: result };
  };
  const askLater = useEffectEvent(ask);
  const isAnswered = current !== undefined;
  useEffect(() => {
    if (key === undefined || isAnswered) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const fresh = await askLater(key);
      if (isWanted) setAnswer(fresh);
    }, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, isAnswered]);

  async function save(): Promise<ActionResult<T>> {
    const seen = current ?? (await ask(key ?? ''));
    const token = seen.preview?.impact.token ?? '';
    const intent = { token, confirmed: token === confirmedToken };
    const result = await action({ ...context, intent });
    if (result.ok || !result.preview) return result;
    setAnswer({
      key: seen.key,
      preview: result.preview,
      hasMoved: result.code === 'ImpactChanged',
    });
    if (result.code === 'ConfirmationRequired') setUnconfirmedToken(token);
    return result;
  }

  if (key === undefined) return { review: undefined, save };
  const token = answer?.preview?.impact.token;
  const isConfirmed = token !== undefined && token === confirmedToken;
  return {
    save,
    review: {
      preview: answer?.preview,
      refusal: current?.refusal,
      isOutdated: !current,
      hasMoved: current?.hasMoved ?? false,
      isConfirmed,
      needsConfirming: !isConfirmed && token !== undefined && token === unconfirmedToken,
      setConfirmed: (confirmed) => setConfirmedToken(confirmed ? token : undefined),
    },
  };
}
