import { unseenRules } from '@/lib/compile/ovn/owners';
import type { HostObject, SwitchReport } from '@/lib/formats/agent-protocol';
import type { ForeignPort, Sighting } from '@/lib/model/foreign-ports';
import type { StoredAdoption } from '@/lib/model/schemas/adoption';

import { conditionOf } from './condition';

/** OVN's own bridge. Its ports are adopted in the northbound database. */
const INTEGRATION_BRIDGE = 'br-int';
const BY_IFACE_ID = 'iface-id:';
const BY_NAME = 'tap:';

const FOREIGN_FLOWS =
  "Traffic that the rules admit is sent straight to the TAP, past any flow of the bridge's own below priority 90.";

/** Every port on a host's plain bridges, guarded or not. */
export function tapsIn(host: string, report: SwitchReport): ForeignPort[] {
  const shut = new Set(report.shutTaps.map(({ tap }) => tap));
  return report.bridges
    .filter(({ name }) => name !== INTEGRATION_BRIDGE && name !== report.chassis?.bridge)
    .flatMap(({ name: bridge, taps, warnings, ownFlows }) =>
      taps
        .filter(({ name }) => name !== bridge)
        .map((tap) => ({
          id: tapId(tap),
          name: tap.name,
          host,
          switch: { id: bridge, name: bridge },
          claims: tap.mac ? [tap.mac.toLowerCase()] : [],
          portSecurity: [],
          subnets: [],
          obstacle: tap.obstacle,
          isShut: shut.has(tap.name),
          acls: () => [],
          warnings: () => [...warnings, FOREIGN_FLOWS],
          // We do not read others' flows, so any but plain forwarding may be a filter.
          surroundings: () =>
            ownFlows === 'plain' ? undefined : unseenRules(ownFlows === 'bypass'),
          hazards: () => [],
        })),
    );
}

export function guardedTapsIn({ objects, localPins, shutTaps }: SwitchReport): Set<string> {
  // One that is shut for never having had a guard is waiting to be adopted.
  const left = shutTaps.filter(({ name, tap }) => name !== tap);
  return new Set(
    [...Object.values(objects), ...localPins, ...left].flatMap(({ tap }) => tap ?? []),
  );
}

/** A group's status asks about every one of its TAPs in the same report. */
const tapsByReport = new WeakMap<SwitchReport, Map<string, ForeignPort>>();

/** Pass only a report that is up to date. */
export function sightTap(adoption: StoredAdoption, report: SwitchReport | undefined): Sighting {
  if (!report || report.problem) return { condition: 'unknown' };
  const taps =
    tapsByReport.get(report) ??
    new Map(tapsIn(adoption.host_name, report).map((tap) => [tap.id, tap]));
  tapsByReport.set(report, taps);
  const port = taps.get(adoption.port_id);
  return { condition: conditionOf(adoption, port), port };
}

/** libvirt hands a name such as vnet0 to whichever guest starts next, but an `iface-id` stays. */
function tapId({ name, ifaceId }: { name: string; ifaceId: string | null }): string {
  return ifaceId ? BY_IFACE_ID + ifaceId : BY_NAME + name;
}

/** How an agent finds the TAP of that id. */
export function agentPortOf(id: string): HostObject['port'] {
  return id.startsWith(BY_IFACE_ID)
    ? { ifaceId: id.slice(BY_IFACE_ID.length) }
    : { tap: id.slice(BY_NAME.length) };
}
