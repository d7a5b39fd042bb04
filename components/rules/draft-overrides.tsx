'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';

import { useProjectId } from '@/components/session/actor';
import { apiUrl } from '@/components/session/project-api';
import type { Overriding } from '@/lib/policy/operator/describe-fate';
import type { RuleForm } from '@/lib/policy/rule-form/form';

import { OverrideNotes } from './override-notes';

const TYPING_PAUSE_MS = 200;

const UNKNOWN = 'Whether an operator policy overrides this rule could not be checked.';

/** Says, while a rule is typed, what operator policies would take from it. */
export function DraftOverrides({
  groupId,
  values,
}: {
  groupId: string;
  values: RuleForm;
}): ReactNode {
  const projectId = useProjectId();
  const form = JSON.stringify({ ...values, description: '', expiry: '', portGroupName: '' });
  const typed = apiUrl(projectId, '/overrides', { security_group_id: groupId, form });
  const [url, setUrl] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setUrl(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const { data, isError, isPlaceholderData } = useQuery({
    queryKey: ['overrides', url],
    queryFn: ({ signal }) => fetchOverriding(url, signal),
    placeholderData: keepPreviousData,
    networkMode: 'always',
    retry: false,
    gcTime: 0,
  });
  if (isError) return <span className="block text-xs text-faint">{UNKNOWN}</span>;
  if (!data) return null;
  return (
    <span aria-busy={isPlaceholderData || url !== typed} className="block aria-busy:opacity-60">
      <OverrideNotes {...data} />
      {data.extent !== 'partly' && (
        <span className="block text-xs text-muted">This rule would have no effect.</span>
      )}
    </span>
  );
}

async function fetchOverriding(url: string, signal: AbortSignal): Promise<Overriding | null> {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`The check gave ${response.status}.`);
  return ((await response.json()) as { overriding: Overriding | null }).overriding;
}
