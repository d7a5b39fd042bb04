import type {
  HostObject,
  ObjectReport,
  PacketCounts,
  SwitchReport,
} from '@/lib/formats/agent-protocol';
import { OPERATOR_RULES } from '@/lib/formats/operator-protocol';
import { version } from '@/package.json';

import { shutTapsOf } from '../status';
import type { Host, HostStatus, ObjectState } from '../types';

const STATES: Record<ObjectState, ObjectReport['state']> = {
  enforced: 'enforced',
  shut: 'enforced',
  open: 'enforced',
  waiting: 'waiting',
  overridden: 'failed',
  failed: 'failed',
};

/** The server takes no longer text, and a report that it refused would silence the whole host. */
const brief = (text: string): string => text.slice(0, 300);
const sentence = (text: string): string => text.slice(0, 2000);

/** `applied` are the objects that `status` is about, by name. */
export function reportOf(
  status: HostStatus,
  applied: ReadonlyMap<string, HostObject>,
): SwitchReport {
  const confirmations = status.objects.flatMap((found): [string, ObjectReport][] => {
    const object = found.origin === 'server' && !found.removed && applied.get(found.name);
    if (!object) return [];
    const entry = {
      version: object.version,
      state: STATES[found.state],
      reason: found.reason ? sentence(found.reason) : undefined,
      tap: found.tap ? brief(found.tap) : undefined,
      cookie: found.cookie ?? undefined,
      flowCount: found.flowCount,
    };
    return [[object.id, entry]];
  });
  const withTaps = status.objects.flatMap(({ tap, ...rest }) =>
    tap ? { ...rest, tap: brief(tap) } : [],
  );
  const place = ({ name, bridge, tap }: (typeof withTaps)[number]) => ({ name, bridge, tap });
  return {
    agentVersion: version,
    capabilities: [OPERATOR_RULES],
    problem: status.error ? sentence(status.error) : undefined,
    diskProblem: status.diskProblem ? sentence(status.diskProblem) : undefined,
    objects: Object.fromEntries(confirmations),
    bridges: status.bridges.map(
      ({ name, isClosed, ports, warnings, error, ownFlows, sharedFlowCount }) => ({
        name: brief(name),
        isClosed,
        hasFailed: error !== null,
        warnings: [...(error ? [error] : []), ...warnings].map(sentence),
        ownFlows,
        sharedFlowCount,
        taps: ports.map((port) => ({
          name: brief(port.name),
          ifaceId: port.ifaceId && brief(port.ifaceId),
          mac: port.mac ? brief(port.mac) : undefined,
          obstacle: port.obstacle && sentence(port.obstacle),
          isUnguarded: port.unguarded === 'passing' || undefined,
        })),
      }),
    ),
    localPins: withTaps.filter(({ origin }) => origin === 'local').map(place),
    shutTaps: shutTapsOf(status).map(({ name, bridge, tap }) => ({
      name: brief(name),
      bridge,
      tap: brief(tap),
    })),
  };
}

export async function countPackets(
  host: Host,
  applied: ReadonlyMap<string, HostObject>,
): Promise<PacketCounts> {
  const counts = (await host.ruleCounts()).flatMap(({ origin, name, rules }) => {
    const object = origin === 'server' && applied.get(name);
    const hit = rules.filter(({ packets }) => packets > 0);
    if (!object || hit.length === 0) return [];
    const byPlace = hit.map(({ direction, index, packets }) => [`${direction}/${index}`, packets]);
    return [[object.version, Object.fromEntries(byPlace)]];
  });
  return Object.fromEntries(counts);
}
