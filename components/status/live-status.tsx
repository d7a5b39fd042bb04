'use client';

import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import {
  createContext,
  type ReactNode,
  use,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';

import { useProjectId } from '@/components/session/actor';
import type { BackendHealth, Status } from '@/lib/backends/types';
import type { Subject } from '@/lib/model/subject';

import { fetchStatuses, keyOf, type Loss, type Snapshot } from './fetch-statuses';
import { useChangeStream } from './use-change-stream';

const STATUSES = { queryKey: ['statuses'] };

/** A connection can die without a word. Asking now and then is what finds that out. */
const HEARTBEAT_MS = 10_000;
/** The server may never have seen the passing state that we were given, and then sends no event. */
const MOVING_MS = 1000;

interface Live {
  snapshot: Snapshot | undefined;
  loss: Loss | undefined;
  watch(key: string): () => void;
}

const LiveContext = createContext<Live | undefined>(undefined);

/** Keeps the status of everything on the page current, with one stream and one query. */
export function LiveStatusProvider({ children }: { children: ReactNode }): ReactNode {
  const projectId = useProjectId();
  const [watched, setWatched] = useState({ keys: [] as { key: string }[], round: 0 });
  const watch = useCallback((key: string) => {
    const entry = { key };
    // A new round is a new query, so a newcomer is never given an answer from before it came.
    setWatched(({ keys, round }) => ({ keys: [...keys, entry], round: round + 1 }));
    return () =>
      setWatched(({ keys, round }) => ({ keys: keys.filter((other) => other !== entry), round }));
  }, []);

  const { data } = useQuery({
    queryKey: [...STATUSES.queryKey, projectId, watched.round],
    queryFn: () => fetchStatuses(projectId, [...new Set(watched.keys.map(({ key }) => key))]),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (isMoving(state.data) ? MOVING_MS : HEARTBEAT_MS),
    structuralSharing: false,
    networkMode: 'always',
    gcTime: 0,
  });
  const refetch = useRefetch();
  const { isBroken } = useChangeStream(refetch);
  // A stream does not say why it broke. The query's answer does.
  const askWhy = useEffectEvent(refetch);
  useEffect(() => {
    if (isBroken) askWhy();
  }, [isBroken]);

  const live = useMemo((): Live => {
    if (typeof data === 'string') return { snapshot: undefined, loss: data, watch };
    return { snapshot: data, loss: isBroken ? 'no answer' : undefined, watch };
  }, [data, isBroken, watch]);
  return <LiveContext value={live}>{children}</LiveContext>;
}

function isMoving(data: Snapshot | Loss | undefined): boolean {
  if (typeof data !== 'object') return false;
  return Object.values(data.statuses).some(
    (status) => status?.state === 'pending' || !!status?.lagging.length,
  );
}

/** One request at a time however fast changes come, and always one begun after the last change. */
function useRefetch(): () => void {
  const client = useQueryClient();
  const state = useRef({ isRunning: false, isWanted: false });

  async function refetch(): Promise<void> {
    state.current.isWanted = true;
    if (state.current.isRunning) return;
    state.current.isRunning = true;
    while (state.current.isWanted) {
      state.current.isWanted = client.isFetching({ ...STATUSES, type: 'active' }) > 0;
      await client.invalidateQueries(STATUSES, { cancelRefetch: false });
    }
    state.current.isRunning = false;
  }
  return () => void refetch();
}

function useLive(): Live {
  const live = use(LiveContext);
  if (!live) throw new Error('Statuses can be shown only inside a LiveStatusProvider.');
  return live;
}

/** The subject's present status, or undefined when the page has no way of knowing it. */
export function useLiveStatus(subject: Subject, initial: Status | undefined): Status | undefined {
  const { snapshot, loss, watch } = useLive();
  const key = keyOf(subject);

  // What the server has just rendered is newer than the snapshot that we held at that moment.
  const rendered = JSON.stringify([key, initial]);
  const [seen, setSeen] = useState({ rendered, outdated: snapshot });
  if (seen.rendered !== rendered) setSeen({ rendered, outdated: snapshot });
  useEffect(() => watch(key), [watch, key, rendered]);

  if (loss) return undefined;
  return snapshot !== seen.outdated && snapshot?.asked.has(key) ? snapshot.statuses[key] : initial;
}

export function useLiveHealth(initial: BackendHealth): { health: BackendHealth; loss?: Loss } {
  const { snapshot, loss } = useLive();
  return { health: snapshot?.health ?? initial, loss };
}
