/** Neutron's `agent_down_time`. */
export const DEAD_AFTER_MS = 75_000;

/**
 * A dead host takes no new interface, and loses none. One that has yet to be heard from is not
 * dead: it may be given its interfaces before its agent first starts.
 */
export function isDead(silentSince: number | undefined, now = Date.now()): boolean {
  return silentSince !== undefined && now - silentSince > DEAD_AFTER_MS;
}
