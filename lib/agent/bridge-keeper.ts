import {
  cookiesOf,
  GATE_ID,
  LEARNED_ID,
  OBJECT_IDS,
  SHARED_IDS,
  WATCH_ID,
} from '@/lib/compile/openflow/cookie';
import { identitiesOf } from '@/lib/compile/openflow/identity';
import type { Listener } from '@/lib/formats/metadata-listener';
import { groupBy } from '@/lib/policy/group-by';

import { FENCE_COOKIE, fencesForDepartingMacs } from './departing-macs';
import type { FlowSet } from './flow-set';
import { findBypass, isNormalFlow, NORMAL_FLOW } from './foreign-flows';
import { type Gate, planGate } from './gate';
import { ListKeeper } from './list-keeper';
import { type BridgePlan, type Placement, planBridge, type Refusals } from './plan';
import { SetComparer } from './set-comparer';
import type { BridgeMemory, StoredObject, StoredShared } from './state/schema';
import { Channel, type SwitchPort } from './switch/channel';
import { type BridgeView, OWNER_KEY, type PortRow, type PortView } from './switch/database';
import { FlowMirror } from './switch/flow-mirror';
import type { BridgeTools, LiveFlow } from './switch/tools';
import type { Seal } from './switch/vlans';

/** How a bridge differs from its plan. */
export interface Survey extends BridgePlan {
  /** Sets that are missing, altered or of another version. */
  stale: FlowSet[];
  /** For the address lists among them, by id, the commands that mend each. */
  patches: ReadonlyMap<number, string[]>;
  /** Ids whose flows are in the switch and should not be. */
  orphans: number[];
  /** Flows that stand only while the change is made. */
  fences: string[];
  /** Every port that must get no frame past its guard, and those that we no longer hold. */
  held: SwitchPort[];
  released: SwitchPort[];
  /** What each row of the database should have, even if its device is yet to come. */
  seals: Record<Seal | 'none', PortRow[]>;
  /** Only on a closed bridge. */
  gate: Gate | undefined;
  addsNormal: boolean;
  foreign: LiveFlow[];
  /** What may take packets past the guards, as a sentence. */
  bypass: string | undefined;
  memory: BridgeMemory;
}

export interface SurveyInput {
  bridge: BridgeView;
  allBridges: readonly BridgeView[];
  objects: readonly StoredObject[];
  shared?: StoredShared;
  memory: BridgeMemory | undefined;
  folderId: string;
  listeners: readonly Listener[] | undefined;
  /** For a closed bridge, the keys of the ports that may pass with no guard. */
  passing: readonly string[] | undefined;
}

/** A bundle is all or nothing, so one object's flows may be what keeps out all the others'. */
export class BundleError extends Error {}

/** `ovs-ofctl` quotes the flow that it fails on, which can be huge. */
const REASON_LENGTH = 200;

/** Compares one bridge with what it should hold, and writes the difference. */
export class BridgeKeeper {
  private link: { channel: Channel; mirror: FlowMirror } | undefined;
  private readonly sets: SetComparer;
  private readonly lists: ListKeeper;

  constructor(
    readonly tools: BridgeTools,
    /** If given, hears of every change to the bridge's flows. */
    private readonly onChange?: () => void,
  ) {
    this.sets = new SetComparer(tools);
    this.lists = new ListKeeper(tools);
  }

  /** Changes nothing. */
  async survey(input: SurveyInput, refused?: Refusals): Promise<Survey> {
    const { allBridges, objects, shared, memory, folderId, listeners, passing } = input;
    const { channel, mirror } = await this.connect();
    const ports = await channel.ports();
    const dumping = mirror.read();
    // Handled by the `await` below, unless planning throws first.
    dumping.catch(() => {});
    const bridge = withLiveNumbers(input.bridge, ports);
    const { placements, flowSets } = planBridge(
      bridge,
      objects,
      allBridges,
      listeners,
      refused,
      shared,
    );
    const flows = (await dumping).filter(({ owner }) => owner !== LEARNED_ID && owner !== WATCH_ID);

    const live = groupBy(flows, ({ owner }) => owner);
    const foreign = live.get(undefined) ?? [];
    const owners = [...live.keys()].flatMap((owner) => owner ?? []);
    if (owners.length > 0 && bridge.owner !== null && bridge.owner !== folderId) {
      throw new Error(
        `${bridge.name} holds the flows of another state folder. Use that one, or replace its ` +
          `flows with this one's after: ovs-vsctl remove Bridge ${bridge.name} external_ids ${OWNER_KEY}`,
      );
    }

    const wasHeld = new Set(memory?.unflooded);
    const forwardsNormally =
      foreign.length > 0 ? foreign.some(isNormalFlow) : (memory?.forwardsNormally ?? true);
    const addsNormal = foreign.length === 0 && forwardsNormally && bridge.mayRestoreNormal;
    const isOurs = ({ name }: SwitchPort): boolean =>
      wasHeld.has(name) || bridge.ports.some((at) => at.name === name && at.row.seal !== 'none');
    const unflooded = ports.filter(({ isFlooded }) => !isFlooded);
    const gate =
      passing &&
      planGate({
        bridge,
        passing,
        placements,
        foreign: addsNormal ? [{ text: NORMAL_FLOW, cookie: '0x0', owner: undefined }] : foreign,
        unflooded: new Set(unflooded.flatMap((port) => (isOurs(port) ? [] : port.name))),
      });
    if (gate?.flows) flowSets.push(gate.flows);

    const held = [...placements.flatMap((at) => (at.flows ? at.ports : [])), ...(gate?.shut ?? [])];
    const heldNames = new Set(held.map(({ name }) => name));
    const wanted = new Set(flowSets.map(({ id }) => id));
    const lists = flowSets.filter(({ isList }) => isList);
    const patches = await this.lists.compare(lists, live);
    const stale = [
      ...(await this.sets.findStale(
        flowSets.filter(({ isList }) => !isList),
        live,
      )),
      ...lists.filter(({ id }) => patches.has(id)),
    ];
    const orphans = owners.filter((id) => !wanted.has(id));
    const isChanging = stale.length + orphans.length > 0;
    return {
      placements,
      flowSets,
      gate,
      stale,
      patches,
      orphans,
      fences: isChanging ? fencesForDepartingMacs(flows, flowSets) : [],
      held: ports.filter(({ name }) => heldNames.has(name)),
      released: unflooded.filter((port) => !heldNames.has(port.name) && isOurs(port)),
      seals: planSeals(bridge, held, gate?.replacesNormal ? [] : placements),
      addsNormal,
      foreign,
      bypass: findBypass(bridge, foreign, placements),
      memory: { name: bridge.name, forwardsNormally, unflooded: [...heldNames].sort() },
    };
  }

  /** Puts ports that have lost their guard back into flooding, before they are forgotten. */
  async releasePorts({ released }: Survey): Promise<void> {
    await (await this.connect()).channel.setFlooding(released, true);
  }

  async repair(survey: Survey): Promise<void> {
    const { orphans, fences, held, addsNormal } = survey;
    // NORMAL travels with every guard, in case the switch has lost them since the survey.
    const stale = addsNormal ? survey.flowSets : survey.stale;
    // Not a new channel: the survey's port numbers hold only for the switch that gave them.
    const channel = this.link?.channel;
    if (!channel) throw new Error('The bridge was not surveyed.');
    // Before NORMAL can return, or it would flood frames to guests past their guards.
    await channel.setFlooding(held, false);
    const replaced = [...orphans, ...stale.map(({ id }) => id)];
    // What was learned may lead to a port that no longer passes.
    if (replaced.includes(GATE_ID)) replaced.push(LEARNED_ID);
    const commands = [
      ...replacing(replaced, stale, addsNormal ? new Map() : survey.patches),
      ...fences.map((line) => `flow add ${line}`),
      ...(addsNormal ? [`flow add ${NORMAL_FLOW}`] : []),
    ];
    if (commands.length > 0) {
      await this.tools.bundle(commands).catch((error: Error) => {
        throw new BundleError(error.message, { cause: error });
      });
    }
    await channel.flushZones(orphans.filter((id) => id >= OBJECT_IDS.first));
    if (held.length > 0) await this.forgetStrayMacs(survey);
    if (fences.length > 0) await this.tools.bundle([`flow delete cookie=${FENCE_COOKIE}/-1`]);
  }

  /** After a `BundleError`: writes each changed guard alone, and gives those that the switch refuses. */
  async findRefused({ placements, stale, patches, fences }: Survey): Promise<Refusals> {
    const guards = new Set(placements.flatMap(({ policy, flows }) => (policy && flows) ?? []));
    const refused = new Map<number, string>();
    // First, since no guard may be written without the operator rules that it asks.
    for (const [asked, askers] of groupBy(placements, ({ asks }) => asks)) {
      const shared = stale.filter(
        ({ id }) => id === asked?.ruleSetId || asked?.listIds.includes(id),
      );
      if (shared.length === 0) continue;
      const ids = shared.map(({ id }) => id);
      await this.tools.bundle(replacing(ids, shared, patches)).catch(({ message }: Error) => {
        for (const { object } of askers) refused.set(object.id, message.slice(0, REASON_LENGTH));
      });
    }
    // Where a table is full, the small ones get what room is left.
    const sets = stale.filter((set) => guards.has(set) && !refused.has(set.id));
    for (const { id, lines } of sets.sort((a, b) => a.lines.length - b.lines.length)) {
      const added = [...lines, ...fences].map((line) => `flow add ${line}`);
      await this.tools
        .bundle([`flow delete cookie=${cookiesOf(id)}`, ...added])
        .catch(({ message }: Error) => refused.set(id, message.slice(0, REASON_LENGTH)));
    }
    return refused;
  }

  close(): void {
    this.link?.channel.close();
  }

  private async connect(): Promise<{ channel: Channel; mirror: FlowMirror }> {
    if (this.link?.channel.isOpen) return this.link;
    const channel = new Channel(this.tools.socket, () => this.onChange?.());
    this.link = { channel, mirror: new FlowMirror(this.tools, channel) };
    if (this.onChange) await channel.watchFlows();
    return this.link;
  }

  /** NORMAL would deliver, unjudged, to any MAC that a port used before it was pinned. */
  private async forgetStrayMacs({ placements, gate }: Survey): Promise<void> {
    const macsByPort = new Map<number | null, string[]>(
      gate?.shut.map(({ ofport }) => [ofport, []]),
    );
    for (const { ports, policy, flows } of placements) {
      const macs = policy ? identitiesOf(policy).map(({ mac }) => mac) : [];
      for (const { ofport } of flows ? ports : []) macsByPort.set(ofport, macs);
    }
    const hasStray = (await this.tools.learnedMacs()).some(({ ofport, vlan, mac }) => {
      const own = macsByPort.get(ofport);
      return own && (vlan !== 0 || !own.includes(mac));
    });
    if (hasStray) await this.tools.forgetLearnedMacs();
  }
}

export function isShared({ id }: FlowSet): boolean {
  return id >= SHARED_IDS.first && id <= SHARED_IDS.last;
}

/** The commands that delete these owners' flows and add the sets, but change only what differs of a list. */
function replacing(
  ids: readonly number[],
  sets: readonly FlowSet[],
  patches: Survey['patches'],
): string[] {
  return [
    ...ids.flatMap((id) => (patches.has(id) ? [] : `flow delete cookie=${cookiesOf(id)}`)),
    ...sets.flatMap(({ id, lines }) => patches.get(id) ?? lines.map((line) => `flow add ${line}`)),
  ];
}

/** A held port is mute unless its guard sends by `NORMAL`. Then it stays shut when a standalone bridge restarts. */
function planSeals(
  bridge: BridgeView,
  held: readonly PortView[],
  usingNormal: readonly Placement[],
): Survey['seals'] {
  const rowsOf = (ports: readonly PortView[]): Set<PortRow> => new Set(ports.map(({ row }) => row));
  const sealed = rowsOf(held);
  const sending = rowsOf(usingNormal.flatMap(({ policy, ports }) => (policy ? ports : [])));
  return {
    none: [...rowsOf(bridge.ports)].filter((row) => !sealed.has(row)),
    deaf: [...sending],
    mute: [...sealed].filter((row) => !sending.has(row)),
  };
}

/** The database's port numbers lag behind the switch's. OpenFlow cuts longer names short. */
function withLiveNumbers(bridge: BridgeView, live: readonly SwitchPort[]): BridgeView {
  const numbers = new Map(live.map(({ name, ofport }) => [name, ofport]));
  const ports = bridge.ports.map((port) =>
    port.name.length > 15 ? port : { ...port, ofport: numbers.get(port.name) ?? null },
  );
  return { ...bridge, ports };
}
