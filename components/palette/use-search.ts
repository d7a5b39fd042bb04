import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';

import { useProjectId } from '@/components/session/actor';
import { apiUrl } from '@/components/session/project-api';
import type { ShownProjectId } from '@/lib/auth/project-url';
import type { SearchHit } from '@/lib/views/search';

const TYPING_PAUSE_MS = 100;

interface Search {
  hits: SearchHit[];
  /** While searching, `hits` are those of earlier text. */
  state: 'searching' | 'failed' | 'done';
}

export function useSearch(text: string): Search {
  const projectId = useProjectId();
  const [q, setQ] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setQ(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);

  const { data, isFetching, isError } = useQuery({
    queryKey: ['search', projectId, q],
    queryFn: ({ signal }) => (q === '' ? [] : fetchHits(projectId, q, signal)),
    placeholderData: keepPreviousData,
    networkMode: 'always',
    refetchOnWindowFocus: false,
    retry: false,
    gcTime: 0,
  });
  const hits = text === '' ? [] : (data ?? []);
  if (isFetching || q !== text) return { hits, state: 'searching' };
  return { hits, state: isError ? 'failed' : 'done' };
}

async function fetchHits(
  projectId: ShownProjectId,
  q: string,
  signal: AbortSignal,
): Promise<SearchHit[]> {
  const response = await fetch(apiUrl(projectId, '/search', { q }), { signal });
  if (!response.ok) throw new Error(`The search gave ${response.status}.`);
  return ((await response.json()) as { results: SearchHit[] }).results;
}
