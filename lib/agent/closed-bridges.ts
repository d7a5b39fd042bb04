import { isDeepStrictEqual } from 'node:util';

import { portsNamedBy } from './plan';
import { MOST_REMEMBERED } from './removed-guards';
import { withShutPorts } from './state/changes';
import type { ClosedBridge, HostState } from './state/schema';
import type { BridgeView, PortView } from './switch/database';

/** Hypervisors hand such a name to whichever VM starts next. */
const REUSED_NAME = /^(vnet|tap|macvtap|vhu)\d+$/;

/** A bond is no VM's, nor is a tunnel, a patch port or a port of the host itself that has no iface-id. */
export function couldBeGuests({ type, row, ifaceId }: PortView): boolean {
  return !row.isBond && (ifaceId !== null || /^(system|tap|dpdkvhostuser\w*)?$/.test(type));
}

/** What a port that may pass is known by: its row, and what finds it again once that is replaced. */
function passKeys({ row, name, ifaceId }: PortView): string[] {
  const own = `row:${row.uuid}`;
  if (ifaceId) return [own, `iface-id:${ifaceId}`];
  return REUSED_NAME.test(name) ? [own] : [own, `name:${name}`];
}

export function mayPass(port: PortView, passing: ReadonlySet<string>): boolean {
  return !couldBeGuests(port) || passKeys(port).some((key) => passing.has(key));
}

/** The keys of ports that are not known to be a VM's, such as an uplink. */
export function uplinkKeys(passing: readonly string[]): string[] {
  return passing.filter((key) => key.startsWith('name:'));
}

/** Notes which ports of the closed bridges may pass, given the ports that exist. */
export function sortOutClosed(given: HostState, allBridges: readonly BridgeView[]): HostState {
  let state = given;
  const closed: ClosedBridge[] = [];
  for (const entry of given.closed ?? []) {
    const { name } = entry;
    const view = { ports: allBridges.find((bridge) => bridge.name === name)?.ports ?? [] };
    const objects = given.objects.filter(({ bridge }) => bridge === name);
    const claimed = new Set(objects.flatMap((object) => portsNamedBy(object, view)));
    const passing = passingKeys(entry, view, claimed);
    if (!entry.isUnmapped) {
      closed.push({ name, passing: [...passing] });
    } else if (entry.passing) {
      // A member can end a mapping by deleting its network, and that must open nothing.
      const shut = view.ports.filter((port) => !claimed.has(port) && !mayPass(port, passing));
      const places = shut.map(({ name: tap, ifaceId }) => {
        return { name: tap, bridge: name, port: ifaceId ? { ifaceId } : { tap } };
      });
      state = withShutPorts(state, places);
    }
  }
  return isDeepStrictEqual(closed, given.closed ?? []) ? given : { ...state, closed };
}

function passingKeys(
  { passing, releasing = [] }: ClosedBridge,
  view: Pick<BridgeView, 'ports'>,
  claimed: ReadonlySet<PortView>,
): Set<string> {
  const known = new Set(passing);
  for (const port of releasing) {
    if ('ifaceId' in port) known.add(`iface-id:${port.ifaceId}`);
    for (const key of portsNamedBy({ port }, view).flatMap(passKeys)) known.add(key);
  }
  // At first, whatever is there stays as it is. A sealed port was not passing.
  const passes = (port: PortView): boolean =>
    mayPass(port, known) || (!passing && port.row.seal === 'none');
  const unclaimed = view.ports.filter((port) => couldBeGuests(port) && !claimed.has(port));
  const present = new Set(view.ports.flatMap(passKeys));
  const away = [...known].filter((key) => !present.has(key) && !key.startsWith('row:'));
  return new Set([...away.slice(-MOST_REMEMBERED), ...unclaimed.filter(passes).flatMap(passKeys)]);
}
