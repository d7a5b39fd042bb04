import {
  bridgeFlows,
  MAX_GUARDS_ON_BRIDGE,
  type Member,
  SEAL_VLAN_DROP,
} from '@/lib/compile/openflow/bridge';
import { BRIDGE_ID } from '@/lib/compile/openflow/cookie';
import { shutFlows } from '@/lib/compile/openflow/guard';
import { listenerFences } from '@/lib/compile/openflow/metadata';
import { NO_ANSWER } from '@/lib/compile/openflow/operator/lookup';
import { formatListener, type Listener } from '@/lib/formats/metadata-listener';
import type { PortPolicy } from '@/lib/formats/port-security';

import { type FlowSet, flowSet } from './flow-set';
import { flowsOfGuard, policyOf } from './guard-flows';
import { type AskedRules, SharedFlows } from './shared-flows';
import type { StoredObject, StoredShared } from './state/schema';
import type { BridgeView, PortView } from './switch/database';
import type { ObjectState } from './types';

/** What to do for one object, given the ports that exist. */
export interface Placement {
  object: StoredObject;
  /** Its state once its flows are in the switch. */
  state: ObjectState;
  reason: string | null;
  /** For a failure, the field of the spec that causes it. */
  field?: 'tap' | 'bridge' | 'allowedMac';
  /** Its TAP is on another bridge, out of its flows' reach. */
  isElsewhere?: true;
  /** The ports that it holds: one, unless several have its iface-id. */
  ports: PortView[];
  /** The number that its flows are for. A reserved one counts. */
  ofport: number | null;
  /** Its policy, if that is in its flows. */
  policy: PortPolicy | null;
  flows: FlowSet | null;
  /** The operator rules that its flows ask. */
  asks?: AskedRules;
}

/** By an object's id: why the switch would not take its flows. It is shut instead. */
export type Refusals = ReadonlyMap<number, string>;

export interface BridgePlan {
  placements: Placement[];
  flowSets: FlowSet[];
}

/** Where objects ask for the same TAP or MAC, the earlier one gets it. */
export function planBridge(
  bridge: BridgeView,
  objects: readonly StoredObject[],
  allBridges: readonly BridgeView[],
  listeners: readonly Listener[] = [],
  refused: Refusals = new Map(),
  stored?: StoredShared,
): BridgePlan {
  const ownListeners = listeners.filter((listener) => listener.bridge === bridge.name);
  const operator = new SharedFlows(stored);
  const planner = new Planner(bridge, allBridges, ownListeners, refused, operator);
  const placements = objects.map((object) => planner.place(object));
  const members = placements.flatMap(({ object: { id }, policy }): Member[] =>
    policy ? [{ id, policy }] : [],
  );
  const inOtherVlans = bridge.ports.flatMap((port) => (port.inOtherVlan && port.ofport) || []);
  // Sorted, so that the cookie does not depend on the order of applying.
  members.sort((a, b) => a.id - b.id);
  inOtherVlans.sort((a, b) => a - b);
  const fences = objects.length > 0 ? listenerFences(bridge.name, listeners) : [];
  const seal = placements.some(({ flows }) => flows) ? [SEAL_VLAN_DROP] : [];
  const noAnswer = operator.flowSets.length > 0 ? [NO_ANSWER] : [];
  const shared = flowSet(BRIDGE_ID, [
    ...bridgeFlows(members, inOtherVlans),
    ...fences,
    ...seal,
    ...noAnswer,
  ]);
  const flowSets = [...placements.map(({ flows }) => flows), shared].flatMap((set) => set ?? []);
  return { placements, flowSets: [...flowSets, ...operator.flowSets] };
}

/** For an object whose flows cannot be put anywhere. */
export function unplaced(object: StoredObject, reason: string): Placement {
  const nothing = { ports: [], ofport: null, policy: null, flows: null };
  return { object, state: 'failed', reason, field: 'bridge', ...nothing };
}

export function portsNamedBy(
  { port }: Pick<StoredObject, 'port'>,
  { ports }: Pick<BridgeView, 'ports'>,
): PortView[] {
  return ports.filter(({ name, ifaceId }) =>
    'tap' in port ? name === port.tap : ifaceId === port.ifaceId,
  );
}

const compiled = new WeakMap<StoredObject, { inputs: string; flows: FlowSet | null }>();

class Planner {
  private readonly holders = new Map<string, string>();
  private guards = 0;

  constructor(
    private readonly bridge: BridgeView,
    private readonly allBridges: readonly BridgeView[],
    private readonly listeners: readonly Listener[],
    private readonly refused: Refusals,
    private readonly shared: SharedFlows,
  ) {}

  place(object: StoredObject): Placement {
    const { id, guard, port } = object;
    const named = portsNamedBy(object, this.bridge);
    // A row whose device is gone often lingers beside its successor.
    const live = named.filter(({ ofport }) => ofport !== null);
    const found = live.length > 0 ? live : named.slice(0, 1);
    const taps = 'tap' in port ? [port.tap] : found.map(({ name }) => name);
    const lostTaps = taps.flatMap((tap) => this.claim(tap, object) ?? []);
    const ports = found.filter(({ name }) => this.holders.get(name) === holderName(object));
    const ofports = ports.flatMap((candidate) => this.numberOf(candidate) ?? []);
    const [ofport = null] = ofports;

    const isJudging = guard.kind === 'filter' || guard.kind === 'unpinned';
    const wantedMac = isJudging && !lostTaps[0] ? policyOf(guard).allowedMac : null;
    const lostMac = wantedMac && this.claim(wantedMac, object);
    const shut = (state: ObjectState, reason: string, field?: Placement['field']): Placement => {
      const flows = flowSet(id, shutFlows(ofports, lostMac ? null : wantedMac));
      return { object, state, reason, field, ports, ofport, policy: null, flows };
    };

    if (lostTaps[0]) return shut('failed', lostTaps[0], 'tap');
    if (lostMac) return shut('failed', lostMac, 'allowedMac');
    if (guard.kind === 'open') {
      return { object, state: 'open', reason: null, ports, ofport, policy: null, flows: null };
    }
    const elsewhere = named.length === 0 && this.whereElse(object);
    if (elsewhere) return { ...shut('failed', elsewhere, 'bridge'), isElsewhere: true };
    const absent = `${taps[0] ?? 'Its TAP'} is not on ${this.bridge.name} yet.`;
    if (guard.kind === 'shut') {
      return live.length > 0 ? shut('shut', guard.reason) : shut('waiting', absent);
    }

    if (++this.guards > MAX_GUARDS_ON_BRIDGE) {
      const limit = `The limit is ${MAX_GUARDS_ON_BRIDGE} guarded ports on one bridge.`;
      return shut('failed', limit, 'bridge');
    }
    if (ports.length > 1) return shut('failed', `${taps.join(' and ')} share an iface-id.`, 'tap');
    if (ports[0]?.inOtherVlan) {
      const reason = `${taps[0]} has a VLAN tag or trunks. Give that VLAN a bridge of its own.`;
      return shut('failed', reason, 'tap');
    }
    if (ofport === null) return shut('waiting', absent);
    const refusal = this.refused.get(id);
    if (refusal)
      return shut('failed', `It is kept shut, since the switch refuses its flows: ${refusal}`);

    const policy = policyOf(guard);
    let asks: AskedRules | undefined;
    try {
      asks = guard.operator && this.shared.use(guard.operator.ruleSet, policy.untracked === true);
      const ruleSetId = asks?.ruleSetId;
      const { listeners } = this;
      const inputs = [ofport, ruleSetId, ...listeners.map(formatListener)].join(' ');
      if (compiled.get(object)?.inputs !== inputs) {
        const isAdopted = object.watch?.isAdopted === true;
        const flows = flowsOfGuard(guard, {
          attachment: { id, ofport },
          listeners,
          isAdopted,
          isNewlyTracked: object.trackedFrom !== undefined,
          ruleSetId,
        });
        compiled.set(object, { inputs, flows: flowSet(id, flows) });
      }
    } catch (error) {
      return shut('failed', `Its flows cannot be compiled: ${(error as Error).message}`);
    }
    const flows = compiled.get(object)?.flows ?? null;
    const guarded = { object, ports, ofport, policy, flows, asks };
    if (live.length === 0) return { ...guarded, state: 'waiting', reason: absent };
    return { ...guarded, state: 'enforced', reason: null };
  }

  /** Takes a TAP's name or a MAC for the object, or says who has it. */
  private claim(what: string, object: StoredObject): string | undefined {
    const holder = this.holders.get(what);
    if (holder) return `${what} is already pinned on ${this.bridge.name} by ${holder}.`;
    this.holders.set(what, holderName(object));
    return undefined;
  }

  /** With `ofport_request`, flows can be in place before the device is. */
  private numberOf({ ofport, requestedOfport }: PortView): number | null {
    if (ofport !== null) return ofport;
    const wanting = this.bridge.ports.filter(
      (port) => (port.ofport ?? port.requestedOfport) === requestedOfport,
    );
    return wanting.length === 1 ? requestedOfport : null;
  }

  private whereElse(object: StoredObject): string | undefined {
    for (const other of this.allBridges) {
      const [port] = portsNamedBy(object, other);
      if (port) return `${port.name} is on ${other.name}, not on ${this.bridge.name}.`;
    }
    return undefined;
  }
}

function holderName({ origin, name }: StoredObject): string {
  return origin === 'local' ? name : `the server's ${name}`;
}
