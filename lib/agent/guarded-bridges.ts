import { rulesOf } from '@/lib/compile/director/meaning';
import { identitiesOf } from '@/lib/compile/openflow/identity';
import { markOf } from '@/lib/compile/openflow/watch';
import type { PortPolicy } from '@/lib/formats/port-security';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { groupBy } from '@/lib/policy/group-by';
import { remembered } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import type { TrafficSet } from '@/lib/policy/sets/traffic-set';

import { Conntrack } from './conntrack/conntrack';
import { isForbidden } from './conntrack/forbidden';
import type { Outcome } from './reconciler';
import type { BridgeTools } from './switch/tools';
import type { WatchedBridge, WatchedPort } from './traffic/types';

const addressesOf = remembered((policy: PortPolicy) =>
  identitiesOf(policy).flatMap(({ addresses }) => [...addresses[4], ...addresses[6]]),
);

const markFor = remembered(markOf);

/** By the groups' rules alone: monitor mode's defaults admit everything, and the switch holds a turned connection to the operator's itself. */
const admittedBy = remembered((policy: PortPolicy) => {
  const enforcing = { ...policy, defaultIngress: 'drop', defaultEgress: 'drop' } as const;
  const admitted = (direction: Direction): TrafficSet =>
    admittedTraffic(
      { rules: rulesOf(enforcing, direction), addresses: new Map(), portSecurity: true },
      direction,
    );
  return { ingress: admitted('ingress'), egress: admitted('egress') };
});

/** The plain bridges' ports as the traffic watcher needs them. */
export function guardedBridges(
  { placements, surroundings }: Outcome,
  toolsFor: (bridge: string) => BridgeTools,
): WatchedBridge[] {
  const byBridge = groupBy(placements, ({ object }) => object.bridge);
  return (surroundings?.bridges ?? []).flatMap(({ name, datapath }) => {
    const tools = toolsFor(name);
    const ports = (byBridge.get(name) ?? []).flatMap(({ object, policy, state }): WatchedPort[] => {
      const { watch, uid, id: zone } = object;
      if (!watch || !uid || !policy || state !== 'enforced') return [];
      // With no addresses, nothing tells which way a connection goes.
      if (object.guard.kind === 'unpinned') return [];
      const addresses = addressesOf(policy);
      const mark = watch.isAdopted ? markFor(policy) : undefined;
      const turn: WatchedPort['turn'] = async (connections) => {
        const judgedBy = { addresses, admitted: admittedBy(policy) };
        const fates = groupBy(connections, (each) =>
          isForbidden({ ...each, isTurned: true }, judgedBy),
        );
        const unlabelled = (fates.get(true) ?? []).filter(({ isTurned }) => !isTurned);
        const conntrack = new Conntrack(datapath, tools);
        await conntrack.turn(zone, fates.get(false) ?? [], markFor(policy));
        await conntrack.turn(zone, unlabelled, 0);
      };
      const listeners = surroundings?.listeners;
      return [{ ...watch, id: uid, zone, addresses, showsDrops: true, listeners, mark, turn }];
    });
    return ports.length > 0 ? { tools, datapath, isOvns: false, ports } : [];
  });
}
