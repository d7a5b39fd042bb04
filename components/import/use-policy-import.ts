'use client';

import { useRef, useState } from 'react';

import { useProjectId } from '@/components/session/actor';
import type { PolicyImportSummary } from '@/lib/transfer/import/policy-schema';

import { Refused, upload } from './upload';

export interface PolicyChoices {
  name: string;
  priority: string;
  project: string;
  group: string;
  allow_as_pass: boolean;
  replace: boolean;
}

interface State {
  choices: PolicyChoices;
  preview?: PolicyImportSummary;
  isBusy?: boolean;
  error?: { field?: string; message: string };
}

export interface PolicyImport extends State {
  /** Drops the preview, so that nothing is saved that was not shown. */
  choose(changes: Partial<PolicyChoices>): void;
  check(changes?: Partial<PolicyChoices>): void;
  /** Gives what was imported, or nothing if it was refused. */
  save(): Promise<PolicyImportSummary | undefined>;
}

export function usePolicyImport(file: File): PolicyImport {
  const projectId = useProjectId();
  const name = file.name.replace(/\.\w+$/, '');
  const [state, setState] = useState<State>({
    choices: { name, priority: '', project: '', group: '', allow_as_pass: false, replace: false },
  });
  const latest = useRef<AbortController>(undefined);

  async function send(
    choices: PolicyChoices,
    step: { dry_run: true } | { token?: string },
  ): Promise<PolicyImportSummary | undefined> {
    latest.current?.abort();
    const { signal } = (latest.current = new AbortController());
    setState({ choices, preview: state.preview, isBusy: true });
    try {
      const request = { path: '/import/policy', options: { ...choices, ...step }, signal };
      const summary = await upload<PolicyImportSummary>(projectId, file, request);
      if ('dry_run' in step && !signal.aborted) setState({ choices, preview: summary });
      return summary;
    } catch (error) {
      const field = error instanceof Refused ? error.field : undefined;
      if (!signal.aborted)
        setState({ choices, error: { field, message: (error as Error).message } });
      return undefined;
    }
  }

  return {
    ...state,
    choose(changes) {
      latest.current?.abort();
      setState({ choices: { ...state.choices, ...changes } });
    },
    check: (changes) => void send({ ...state.choices, ...changes }, { dry_run: true }),
    save: () => send(state.choices, { token: state.preview?.impact?.token }),
  };
}
