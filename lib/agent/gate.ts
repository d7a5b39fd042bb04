import { GATE_ID } from '@/lib/compile/openflow/cookie';
import { forwardingFlows, type Vlans } from '@/lib/compile/openflow/forwarding';
import { gateFlows } from '@/lib/compile/openflow/gate';
import { entranceFlow } from '@/lib/compile/openflow/operator/unpinned';
import { PRIORITY, TABLE } from '@/lib/compile/openflow/pipeline';

import { couldBeGuests, mayPass } from './closed-bridges';
import { type FlowSet, flowSet } from './flow-set';
import { isNormalFlow, placeOf } from './foreign-flows';
import type { Placement } from './plan';
import type { BridgeView, PortView } from './switch/database';
import type { LiveFlow } from './switch/tools';
import { vlansOf } from './switch/vlans';

/** What keeps a closed bridge's unguarded ports from sending and from receiving. */
export interface Gate {
  flows: FlowSet | null;
  /** VMs' ports with no object that pass nothing, and those that pass everything. */
  shut: PortView[];
  released: PortView[];
  /** No frame comes to `NORMAL` any longer. */
  replacesNormal: boolean;
  warning: string | undefined;
}

export interface GateInput {
  bridge: BridgeView;
  passing: readonly string[];
  placements: readonly Placement[];
  /** The bridge's own flows, with the `NORMAL` that it is about to get. */
  foreign: readonly LiveFlow[];
  /** The ports that their owner has taken out of flooding. */
  unflooded: ReadonlySet<string>;
}

const UNTAGGED: Vlans = { native: 0, tagsNative: false, tagged: [] };

export function planGate({ bridge, passing, placements, foreign, unflooded }: GateInput): Gate {
  const keys = new Set(passing);
  const claimed = new Set(placements.flatMap(({ ports }) => ports));
  const unclaimed = bridge.ports.filter((port) => !claimed.has(port));
  const free = unclaimed.filter((port) => mayPass(port, keys));
  const open = placements.flatMap(({ state, ports }) => (state === 'open' ? ports : []));
  const ports = [...free, ...open]
    .flatMap(({ ofport, name, row }) =>
      ofport ? { ofport, vlans: vlansOf(row.vlans), isFlooded: !unflooded.has(name) } : [],
    )
    .sort((a, b) => a.ofport - b.ofport);

  const normal = foreign.filter(isNormalFlow).map((flow) => placeOf(flow).priority);
  const priority = Math.max(...normal) + 1;
  const obstacle = normal.length > 0 ? whyNormalStays(bridge, free, foreign, priority) : undefined;
  const isForwarding = normal.length > 0 && !obstacle;
  const cause = obstacle ?? floodingFlow(foreign);
  const replacesNormal = isForwarding && !cause;
  // `NORMAL` would learn their other MACs, and deliver to those past the operator rules.
  const unpinned = (replacesNormal ? placements : [])
    .flatMap(({ object: { id, guard }, policy, ofport }) =>
      guard.kind === 'unpinned' && policy && ofport ? { id, ofport } : [],
    )
    .sort((a, b) => a.ofport - b.ofport);
  const judged = unpinned.map(({ id, ofport }) => ({
    ofport,
    vlans: UNTAGGED,
    isFlooded: true,
    guardId: id,
  }));
  return {
    flows: flowSet(GATE_ID, [
      ...gateFlows(ports.map(({ ofport }) => ofport)),
      ...(isForwarding ? forwardingFlows([...ports, ...judged], priority) : []),
      ...unpinned.map((attachment) => entranceFlow(attachment)),
    ]),
    shut: unclaimed.filter((port) => !mayPass(port, keys)),
    released: free.filter(couldBeGuests),
    replacesNormal,
    warning:
      cause &&
      `A new port on ${bridge.name} cannot send, but hears broadcasts until the agent has seen it, because ${cause}.`,
  };
}

/** Our forwarding must not change what the ports that pass can do. */
function whyNormalStays(
  bridge: BridgeView,
  ports: readonly PortView[],
  foreign: readonly LiveFlow[],
  priority: number,
): string | undefined {
  const special = ports.find(({ row }) => row.isBond || row.vlans.mode === 'dot1q-tunnel');
  if (special) {
    const kind = special.row.isBond ? 'in a bond' : 'a dot1q-tunnel port';
    return `${special.name} is ${kind}. Move it to another bridge, and join the two with patch ports`;
  }
  if (bridge.normalOnly.length > 0) return `the bridge has ${bridge.normalOnly.join(' and ')} set`;
  const isTaken = foreign
    .map(placeOf)
    .some((place) => place.table === TABLE.ports && place.priority === priority);
  if (!isTaken && priority < PRIORITY.drop) return undefined;
  return `priority ${priority}, just above its NORMAL flow, is not free for ours`;
}

function floodingFlow(foreign: readonly LiveFlow[]): string | undefined {
  const flow = foreign.find((at) => !isNormalFlow(at) && /\b(NORMAL|FLOOD|ALL)\b/.test(at.text));
  return flow && `a flow that is not ours floods: ${flow.text.slice(0, 200)}`;
}
