import { portsNamedBy } from './plan';
import type { HostState, StoredObject } from './state/schema';
import type { BridgeView } from './switch/database';

/** Each holds one of the host's object ids, so the oldest must give way in the end. */
export const MOST_REMEMBERED = 5000;

/**
 * A removed object keeps its TAP shut until another object takes that TAP. While the TAP is away
 * the object is remembered and has no flows, since its VM may be started again. Only an iface-id
 * is worth remembering: a TAP's name goes to the next VM.
 */
export function sortOutRemoved(
  state: HostState,
  allBridges: readonly BridgeView[],
): { state: HostState; active: StoredObject[] } {
  if (!state.objects.some(({ removed }) => removed)) return { state, active: state.objects };
  const bridges = new Map(allBridges.map((bridge) => [bridge.name, bridge]));
  const tapsOf = (object: StoredObject): string[] => {
    const bridge = bridges.get(object.bridge);
    return bridge ? portsNamedBy(object, bridge).map(({ name }) => name) : [];
  };
  const taken = new Set(state.objects.filter(({ removed }) => !removed).flatMap(tapsOf));

  const active: StoredObject[] = [];
  const away: StoredObject[] = [];
  for (const object of state.objects) {
    const taps = object.removed ? tapsOf(object) : [];
    if (!object.removed || taps.some((name) => !taken.has(name))) active.push(object);
    else if (taps.length === 0 && 'ifaceId' in object.port) away.push(object);
  }
  // The latest removals come first.
  const kept = new Set([...active, ...away.slice(0, MOST_REMEMBERED)]);
  if (kept.size === state.objects.length) return { state, active };
  return { state: { ...state, objects: state.objects.filter((at) => kept.has(at)) }, active };
}
