import type { HostState, StoredObject } from './schema';

/** Conntrack itself forgets a UDP exchange that is silent for so long. */
const NEWLY_TRACKED_MS = 60_000;

/** A port with port security off that gets a guard may have connections that nothing has tracked. */
export function withTrackingStart(
  object: Omit<StoredObject, 'id'>,
  former: StoredObject | undefined,
  now: number,
): Omit<StoredObject, 'id'> {
  if (object.guard.kind !== 'unpinned') return object;
  if (former?.guard.kind === 'unpinned') {
    return former.trackedFrom === undefined
      ? object
      : { ...object, trackedFrom: former.trackedFrom };
  }
  return former || object.watch?.isAdopted ? { ...object, trackedFrom: now } : object;
}

/** Gives back the same state unless some port's older connections have all been seen by now. */
export function withTrackingSettled(state: HostState, now: number): HostState {
  const isSettled = ({ trackedFrom }: StoredObject): boolean =>
    trackedFrom !== undefined && Math.abs(now - trackedFrom) >= NEWLY_TRACKED_MS;
  if (!state.objects.some(isSettled)) return state;
  const objects = state.objects.map((object) => {
    const { trackedFrom, ...settled } = object;
    return isSettled(object) ? settled : object;
  });
  return { ...state, objects };
}
