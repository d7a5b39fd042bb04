import { useEffect, useSyncExternalStore } from 'react';

let dirtyForms = 0;
const listeners = new Set<() => void>();

function count(change: number): void {
  dirtyForms += change;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useMarkUnsaved(isDirty: boolean): void {
  useEffect(() => {
    if (!isDirty) return;
    count(1);
    return () => count(-1);
  }, [isDirty]);
}

/** Whether any form on the page holds input that has not been saved. */
export function useHasUnsaved(): boolean {
  return useSyncExternalStore(
    subscribe,
    () => dirtyForms > 0,
    () => false,
  );
}
