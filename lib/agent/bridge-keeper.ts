import { BRIDGE_ID, cookiesOf } from '@/lib/compile/openflow/cookie';
import { identitiesOf } from '@/lib/compile/openflow/identity';
import type { Listener } from '@/lib/formats/metadata-listener';
import { groupBy } from '@/lib/policy/group-by';

import { FENCE_COOKIE, fencesForDepartingMacs } from './departing-macs';
import { findBypass, isNormalFlow, NORMAL_FLOW } from './foreign-flows';
import { type BridgePlan, type FlowSet, type Placement, planBridge } from './plan';
import type { BridgeMemory, StoredObject } from './state/schema';
import { Channel, type SwitchPort } from './switch/channel';
import { type BridgeView, OWNER_KEY } from './switch/database';
import type { BridgeTools, LiveFlow } from './switch/tools';

/** How a bridge differs from its plan. */
export interface Survey extends BridgePlan {
  /** Sets that are missing, altered or of another version. */
  stale: FlowSet[];
  /** Ids whose flows are in the switch and should not be. */
  orphans: number[];
  /** Flows that stand only while the change is made. */
  fences: string[];
  /** Every port that must get no frame past its guard, and those that we no longer hold. */
  held: SwitchPort[];
  released: SwitchPort[];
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
  memory: BridgeMemory | undefined;
  folderId: string;
  listeners: readonly Listener[] | undefined;
}

/** Compares one bridge with what it should hold, and writes the difference. */
export class BridgeKeeper {
  private channel: Channel | undefined;
  /** For each id, how the switch printed flows that were found right. Saves comparing them again. */
  private verified = new Map<number, { lines: string; printed: string }>();

  constructor(
    readonly tools: BridgeTools,
    /** If given, hears of every change to the bridge's flows. */
    private readonly onChange?: () => void,
  ) {}

  /** Changes nothing. */
  async survey(input: SurveyInput): Promise<Survey> {
    const { bridge, allBridges, objects, memory, folderId, listeners } = input;
    const ports = await (await this.connect()).ports();
    const dumping = this.tools.dump();
    // Handled by the `await` below, unless planning throws first.
    dumping.catch(() => {});
    const plan = planBridge(withLiveNumbers(bridge, ports), objects, allBridges, listeners);
    const flows = await dumping;

    const live = groupBy(flows, ({ owner }) => owner);
    const foreign = live.get(undefined) ?? [];
    const owners = [...live.keys()].flatMap((owner) => owner ?? []);
    if (owners.length > 0 && bridge.owner !== null && bridge.owner !== folderId) {
      throw new Error(
        `${bridge.name} holds the flows of another state folder. Use that one, or replace its ` +
          `flows with this one's after: ovs-vsctl remove Bridge ${bridge.name} external_ids ${OWNER_KEY}`,
      );
    }

    const wanted = new Set(plan.flowSets.map(({ id }) => id));
    const guarded = plan.placements.filter(({ flows: own }) => own);
    const heldNames = new Set(guarded.flatMap(({ ports: own }) => own.map(({ name }) => name)));
    const wasHeld = new Set(memory?.unflooded);
    const forwardsNormally =
      foreign.length > 0 ? foreign.some(isNormalFlow) : (memory?.forwardsNormally ?? true);
    const stale = await this.findStale(plan.flowSets, live);
    const orphans = owners.filter((id) => !wanted.has(id));
    const isChanging = stale.length + orphans.length > 0;
    return {
      ...plan,
      stale,
      orphans,
      fences: isChanging ? fencesForDepartingMacs(flows, plan.flowSets) : [],
      held: ports.filter(({ name }) => heldNames.has(name)),
      released: ports.filter(({ name }) => wasHeld.has(name) && !heldNames.has(name)),
      addsNormal: foreign.length === 0 && forwardsNormally && bridge.mayRestoreNormal,
      foreign,
      bypass: findBypass(bridge, foreign),
      memory: { name: bridge.name, forwardsNormally, unflooded: [...heldNames].sort() },
    };
  }

  /** Puts ports that have lost their guard back into flooding, before they are forgotten. */
  async releasePorts({ released }: Survey): Promise<void> {
    await (await this.connect()).setFlooding(released, true);
  }

  async repair(survey: Survey): Promise<void> {
    const { orphans, fences, held, addsNormal, placements } = survey;
    // NORMAL travels with every guard, in case the switch has lost them since the survey.
    const stale = addsNormal ? survey.flowSets : survey.stale;
    // Not a new channel: the survey's port numbers hold only for the switch that gave them.
    const { channel } = this;
    if (!channel) throw new Error('The bridge was not surveyed.');
    // Before NORMAL can return, or it would flood frames to guests past their guards.
    await channel.setFlooding(held, false);
    const commands = [
      ...[...orphans, ...stale.map(({ id }) => id)].map(
        (id) => `flow delete cookie=${cookiesOf(id)}`,
      ),
      ...stale.flatMap(({ lines }) => lines.map((line) => `flow add ${line}`)),
      ...fences.map((line) => `flow add ${line}`),
      ...(addsNormal ? [`flow add ${NORMAL_FLOW}`] : []),
    ];
    if (commands.length > 0) await this.tools.bundle(commands);
    await channel.flushZones(orphans.filter((id) => id !== BRIDGE_ID));
    if (held.length > 0) await this.forgetStrayMacs(placements);
    if (fences.length > 0) await this.tools.bundle([`flow delete cookie=${FENCE_COOKIE}/-1`]);
  }

  close(): void {
    this.channel?.close();
  }

  private async connect(): Promise<Channel> {
    if (this.channel?.isOpen) return this.channel;
    this.channel = new Channel(this.tools.socket, () => this.onChange?.());
    if (this.onChange) await this.channel.watchFlows();
    return this.channel;
  }

  private async findStale(
    sets: readonly FlowSet[],
    live: ReadonlyMap<number | undefined, LiveFlow[]>,
  ): Promise<FlowSet[]> {
    const looksWhole = sets.filter(({ id, cookie, lines }) => {
      const flows = live.get(id);
      return flows?.length === lines.length && flows.every((flow) => flow.cookie === cookie);
    });
    const forms = new Map(
      looksWhole.map(({ id, lines }) => {
        const printed = (live.get(id) ?? []).map(({ text }) => text).join('\n');
        return [id, { lines: lines.join('\n'), printed }];
      }),
    );
    const unverified = looksWhole.filter(({ id }) => {
      const [known, now] = [this.verified.get(id), forms.get(id)];
      return known?.lines !== now?.lines || known?.printed !== now?.printed;
    });
    const altered = await this.tools.ownersOfMissing(unverified.flatMap(({ lines }) => lines));
    this.verified = new Map([...forms].filter(([id]) => !altered.has(id)));
    return sets.filter(({ id }) => !this.verified.has(id));
  }

  /** NORMAL would deliver, unjudged, to any MAC that a port used before it was pinned. */
  private async forgetStrayMacs(placements: readonly Placement[]): Promise<void> {
    const macsByPort = new Map<number | null, string[]>();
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

/** The database's port numbers lag behind the switch's. OpenFlow cuts longer names short. */
function withLiveNumbers(bridge: BridgeView, live: readonly SwitchPort[]): BridgeView {
  const numbers = new Map(live.map(({ name, ofport }) => [name, ofport]));
  const ports = bridge.ports.map((port) =>
    port.name.length > 15 ? port : { ...port, ofport: numbers.get(port.name) ?? null },
  );
  return { ...bridge, ports };
}
