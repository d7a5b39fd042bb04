import { sumOf } from '@/lib/policy/sum-of';

import { isShared, type Survey } from './bridge-keeper';
import { NORMAL_FLOW } from './foreign-flows';
import { ownFlowsOf } from './own-flows';
import type { Placement } from './plan';
import type { BridgeView, PortView } from './switch/database';
import type { BridgeStatus, HostStatus, ObjectStatus, ShutTap } from './types';

const DRIFTED =
  'The switch does not hold what this object needs. Run the agent, or apply it again.';

export function objectStatus(placement: Placement): ObjectStatus {
  const { object, state, reason, ports, ofport, flows } = placement;
  return {
    origin: object.origin,
    name: object.name,
    bridge: object.bridge,
    state,
    reason,
    tap: ports[0]?.name ?? ('tap' in object.port ? object.port.tap : null),
    ofport,
    cookie: flows?.cookie ?? null,
    flowCount: flows?.lines.length ?? 0,
    removed: object.removed ?? false,
  };
}

/** Takes back whatever the plan claims and the switch does not bear out. */
export function asFound(survey: Survey, isRepaired: boolean): Placement[] {
  const flooded = new Set(survey.held.flatMap(({ name, isFlooded }) => (isFlooded ? name : [])));
  const unsealed = new Set(
    (['deaf', 'mute'] as const).flatMap((seal) =>
      survey.seals[seal].filter((row) => row.seal !== seal),
    ),
  );
  const staleIds = new Set(survey.stale.map(({ id }) => id));
  const lacksShared = survey.stale.some(
    (set) => !survey.placements.some(({ flows }) => flows === set),
  );
  return survey.placements.map((placement): Placement => {
    const { object, state, ports, policy } = placement;
    const hasDrifted =
      staleIds.has(object.id) ||
      (lacksShared && policy !== null) ||
      ports.some(({ name, row }) => flooded.has(name) || unsealed.has(row));
    if (hasDrifted && !isRepaired) return { ...placement, state: 'failed', reason: DRIFTED };
    if (survey.bypass && (state === 'enforced' || state === 'shut')) {
      return { ...placement, state: 'overridden', reason: survey.bypass };
    }
    return placement;
  });
}

export function bridgeStatus(
  { name, isSecure, ports }: BridgeView,
  outcome: Survey | Error | undefined,
  notes: readonly string[] = [],
): BridgeStatus {
  const survey = outcome instanceof Error ? undefined : outcome;
  const warnings = [...notes];
  if (!isSecure) {
    warnings.push(
      `${name} is not in secure fail mode, so its ports are open from a restart of Open vSwitch ` +
        `until the flows are restored. Mend that with: ovs-vsctl set-fail-mode ${name} secure`,
    );
  }
  if (survey?.bypass) warnings.push(survey.bypass);
  if (survey?.gate?.warning) warnings.push(survey.gate.warning);
  if (survey?.foreign.length === 0 && !survey.addsNormal) {
    warnings.push(
      `${name} has no flows of its own, so only guarded ports get traffic. Restore its flows, ` +
        `or run: ovs-ofctl add-flow ${name} '${NORMAL_FLOW}'`,
    );
  }
  const unguarded = new Map([
    ...(survey?.gate?.shut ?? []).map((port) => [port.name, 'shut'] as const),
    ...(survey?.gate?.released ?? []).map((port) => [port.name, 'passing'] as const),
  ]);
  return {
    name,
    failMode: isSecure ? 'secure' : 'standalone',
    isClosed: survey?.gate !== undefined,
    ports: ports
      .map((port) => {
        const { ofport, ifaceId, mac } = port;
        const found = { obstacle: obstacleOf(port), unguarded: unguarded.get(port.name) };
        return { name: port.name, ofport, ifaceId, mac, ...found };
      })
      .sort((a, b) => a.name.localeCompare(b.name)),
    warnings,
    sharedFlowCount:
      sumOf(survey?.flowSets.filter(isShared) ?? [], ({ lines }) => lines.length) || undefined,
    ownFlows: survey && ownFlowsOf(survey),
    error: outcome instanceof Error ? outcome.message : null,
  };
}

/** The TAPs that pass nothing until they are bound, adopted or released. */
export function shutTapsOf({ objects, bridges }: HostStatus): ShutTap[] {
  return [
    ...objects.flatMap(({ removed, name, bridge, tap }) =>
      removed && tap ? { name, bridge, tap } : [],
    ),
    ...bridges.flatMap(({ name: bridge, ports }) =>
      ports.flatMap(({ name, unguarded }) =>
        unguarded === 'shut' ? { name, bridge, tap: name } : [],
      ),
    ),
  ];
}

function obstacleOf({ type, isOvns, inOtherVlan }: PortView): string | undefined {
  if (isOvns) return "It is one of OVN's ports.";
  if (!/^(system|tap|dpdkvhostuser\w*)?$/.test(type)) return `Its type is ${type}, not a guest's.`;
  return inOtherVlan ? 'It has a VLAN tag or trunks, which the guards do not handle.' : undefined;
}
