import { LEARNED_COOKIE } from './cookie';
import type { Action, Flow } from './flow';
import type { Match } from './match';
import { deliverTo, goTo, PRIORITY, setObject, setStage, STAGE, TABLE } from './pipeline';

export interface Vlans {
  /** The VLAN of its untagged frames, or null if it takes none. VLAN 0 has no tag anywhere. */
  native: number | null;
  /** Frames of the native VLAN leave with their tag on. */
  tagsNative: boolean;
  /** The VLANs whose tagged frames it takes. */
  tagged: readonly number[] | 'all';
}

export interface ForwardedPort {
  ofport: number;
  vlans: Vlans;
  isFlooded: boolean;
  /** The guard that must judge what it receives. */
  guardId?: number;
}

const LEARN: Action = {
  kind: 'learn',
  table: TABLE.egress,
  priority: PRIORITY.learnedMac,
  cookie: LEARNED_COOKIE,
  stage: STAGE.leaving,
};
const FORWARD = [setStage(STAGE.leaving), goTo(TABLE.egress), goTo(TABLE.ingress)];

/**
 * A learning switch among these ports alone. `NORMAL` floods to every port from the moment that it
 * is added, so a closed bridge has this at `priority`, just above its `NORMAL` flow.
 */
export function* forwardingFlows(
  ports: readonly ForwardedPort[],
  priority: number,
): Generator<Flow> {
  const enter = [setObject(0), setStage(STAGE.entering), goTo(TABLE.egress)];
  yield { table: TABLE.ports, priority, match: {}, actions: enter };
  yield entering(PRIORITY.priorityTag, { vlan: 0 }, [{ kind: 'pop-vlan' }, goTo(TABLE.egress)]);
  yield entering(PRIORITY.groupAddress, { linkLocal: true }, []);
  // From a guarded port, whose MACs its guard delivers to.
  yield entering(PRIORITY.anyPort, {}, FORWARD);
  // Whoever sends from a group address must not be learned as its holder.
  const toGroup: Match = { reg7: STAGE.leaving, multicast: true };
  yield { table: TABLE.egress, priority: PRIORITY.groupAddress, match: toGroup, actions: [] };
  for (const port of ports) yield* [...waysIn(port), ...waysOut(port)];

  const flood = ports.flatMap(({ ofport, isFlooded }) =>
    isFlooded ? [setStage(leavingBy(ofport)), goTo(TABLE.ingress)] : [],
  );
  const unknown = { reg7: STAGE.leaving };
  yield { table: TABLE.ingress, priority: PRIORITY.anyPort, match: unknown, actions: flood };
}

function* waysIn({ ofport: inPort, vlans }: ForwardedPort): Generator<Flow> {
  const onward = [LEARN, ...FORWARD];
  if (vlans.native) {
    const tag: Action = { kind: 'push-vlan', vlan: vlans.native };
    yield entering(PRIORITY.nativeVlan, { inPort, untagged: true }, [tag, ...onward]);
  }
  for (const vlan of carried(vlans)) {
    yield entering(PRIORITY.carriedVlan, { inPort, ...vlan }, onward);
  }
  yield entering(PRIORITY.foreignVlan, { inPort }, []);
}

function* waysOut({ ofport, vlans, guardId }: ForwardedPort): Generator<Flow> {
  const flow = (priority: number, match: Match, actions: Action[]): Flow => {
    return {
      table: TABLE.ingress,
      priority,
      match: { reg7: leavingBy(ofport), ...match },
      actions,
    };
  };
  const output: Action =
    guardId === undefined
      ? { kind: 'output', port: ofport }
      : { kind: 'clone', actions: deliverTo(guardId) };
  // Every guard has had its copy of these.
  if (guardId !== undefined) yield flow(PRIORITY.groupAddress, { multicast: true }, []);
  if (vlans.native) {
    const untag: Action = { kind: 'clone', actions: [{ kind: 'pop-vlan' }, output] };
    yield flow(PRIORITY.nativeVlan, { vlan: vlans.native }, [vlans.tagsNative ? output : untag]);
    yield flow(PRIORITY.nativeVlan, { untagged: true }, []);
  }
  for (const vlan of carried(vlans)) yield flow(PRIORITY.carriedVlan, vlan, [output]);
}

/** The frames that pass a port as they are. */
function carried({ native, tagged }: Vlans): Match[] {
  if (tagged === 'all') return [{}];
  const matches = tagged.map((vlan): Match => ({ vlan }));
  return native === 0 ? [{ untagged: true }, ...matches] : matches;
}

function entering(priority: number, match: Match, actions: Action[]): Flow {
  return { table: TABLE.egress, priority, match: { reg7: STAGE.entering, ...match }, actions };
}

function leavingBy(ofport: number): number {
  return ofport * 0x10000 + STAGE.leaving;
}
