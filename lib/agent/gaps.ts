import type { Placement } from './plan';
import type { HostState } from './state/schema';
import { type BridgeView, OWNER_KEY } from './switch/database';

/** Sentences on where a VM would run with no guard, though every bridge holds what it can. */
export function findGaps(
  state: HostState,
  placements: readonly Placement[],
  allBridges: readonly BridgeView[],
): string[] {
  const exists = (name: string): boolean => allBridges.some((bridge) => bridge.name === name);
  const wanted = placements.filter(({ object }) => !object.removed && object.guard.kind !== 'open');
  const needed = new Set([
    ...wanted.map(({ object }) => object.bridge),
    ...(state.closed ?? []).map(({ name }) => name),
  ]);
  const isEmpty = !state.managed && state.objects.length + state.bridges.length === 0;
  return [
    ...[...needed].flatMap((name) => (exists(name) ? [] : `Open vSwitch has no bridge ${name}.`)),
    ...wanted.flatMap(({ isElsewhere, reason }) => (isElsewhere && reason) || []),
    ...allBridges
      .filter(({ owner }) => isEmpty && owner !== null)
      .map(
        ({ name }) =>
          `This state folder is empty, and the guards of ${name} are in another (external_ids:${OWNER_KEY}).`,
      ),
  ];
}
