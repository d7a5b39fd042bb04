'use client';

import { useRef, useState } from 'react';

import { useProjectId } from '@/components/session/actor';
import type { ImportOptions, ImportProgress, ImportSummary } from '@/lib/transfer/import/schema';

import { Refused, upload } from './upload';

export type Choices = Partial<Pick<ImportOptions, 'fold' | 'replace' | 'raise_quota' | 'group'>>;

export interface ImportState {
  file?: File;
  choices: Choices;
  preview?: ImportSummary;
  work?: { isSaving: boolean; progress?: ImportProgress };
  error?: string;
  needsGroup?: boolean;
  /** It has rows that deny, which only an operator policy can hold. */
  needsPolicy?: boolean;
}

export interface Import extends ImportState {
  open(file: File): void;
  choose(choices: Choices): void;
  /** Gives what was imported, or nothing if it was refused. */
  save(): Promise<ImportSummary | undefined>;
}

export function useImport(mostBytes: number): Import {
  const projectId = useProjectId();
  const [state, setState] = useState<ImportState>({ choices: {} });
  const latest = useRef<AbortController>(undefined);

  async function send(
    next: ImportState & { file: File },
    step: Partial<ImportOptions>,
  ): Promise<ImportSummary | undefined> {
    latest.current?.abort();
    const { signal } = (latest.current = new AbortController());
    const isSaving = !step.dry_run;
    const show = (changes: Partial<ImportState>): void => {
      if (!signal.aborted) setState({ ...next, work: undefined, ...changes });
    };
    show({ work: { isSaving } });
    try {
      if (next.file.size > mostBytes) {
        throw new Error(`The limit is ${mostBytes / 2 ** 20} MiB for one file.`);
      }
      const onProgress = (progress: ImportProgress): void => show({ work: { isSaving, progress } });
      const options = { ...next.choices, ...step };
      const summary = await upload<ImportSummary>(projectId, next.file, {
        path: '/import',
        options,
        onProgress,
        signal,
      });
      if (!isSaving) show({ preview: summary });
      return summary;
    } catch (error) {
      const { message } = error as Error;
      const field = error instanceof Refused ? error.field : undefined;
      // The preview may no longer hold, so a fresh one comes with the reason.
      if (isSaving) void send({ ...next, error: message }, { dry_run: true });
      else if (field === 'group') show({ preview: undefined, needsGroup: true });
      else show({ preview: undefined, error: message, needsPolicy: field === 'policy' });
      return undefined;
    }
  }

  const { file, choices, preview } = state;
  return {
    ...state,
    open: (chosen) => void send({ file: chosen, choices: {} }, { dry_run: true }),
    choose(changes) {
      const next = { ...state, choices: { ...choices, ...changes }, error: undefined };
      if (file) void send({ ...next, file }, { dry_run: true });
    },
    save: async () =>
      file && send({ ...state, file, error: undefined }, { token: preview?.impact?.token }),
  };
}
