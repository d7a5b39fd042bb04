import type { Listener } from '@/lib/formats/metadata-listener';
import { BridgeKeeper, BundleError, type Survey } from './bridge-keeper';
import { sortOutClosed, uplinkKeys } from './closed-bridges';
import { findGaps } from './gaps';
import { withTrackingSettled } from './state/newly-tracked';
import { readOwnFlows } from './own-flows';
import { type Placement, unplaced } from './plan';
import { sortOutRemoved } from './removed-guards';
import type { StateFolder } from './state/folder';
import type { HostState, StoredObject } from './state/schema';
import { asFound, bridgeStatus, objectStatus } from './status';
import { type BridgeView, SwitchDatabase } from './switch/database';
import { BridgeTools } from './switch/tools';
import type { BridgeStatus, HostStatus } from './types';
import { distrust, OUTDATED, UnsavedMark } from './unsaved-mark';

export interface Outcome {
  status: HostStatus;
  placements: Placement[];
  /** What the traffic watcher needs besides, if the switch could be asked. */
  surroundings?: { bridges: readonly BridgeView[]; listeners: readonly Listener[] };
}

const UNSAVED =
  'The agent goes on enforcing, and saves once it can. If the host restarts before that, its VMs ' +
  'may stay shut until the server is heard.';

export function notABridge(name: string): string {
  return `${name} is not an Open vSwitch bridge on this host. A Linux bridge cannot hold flows.`;
}

/** Brings every bridge in line with a state. The caller holds the folder's lock. */
export class Reconciler {
  readonly database: SwitchDatabase;
  private readonly mark: UnsavedMark;
  private readonly keepers = new Map<string, BridgeKeeper>();
  private onChange: (() => void) | undefined;

  constructor(
    private readonly folder: StateFolder,
    private readonly runDir: string,
  ) {
    this.database = new SwitchDatabase(runDir, () => this.onChange?.());
    this.mark = new UnsavedMark(folder, this.database);
  }

  /** From the next run on, the listener hears of every change to bridges, ports and flows. */
  watch(listener: () => void): void {
    this.onChange = listener;
    for (const keeper of this.keepers.values()) keeper.close();
    this.keepers.clear();
  }

  toolsFor(bridge: string): BridgeTools {
    return new BridgeTools(this.runDir, bridge, this.folder.dir);
  }

  /** Trouble with the switch or the disk is reported in the status. With `compare`, nothing is changed. */
  async run(given: HostState, mode: 'repair' | 'compare'): Promise<Outcome> {
    let allBridges: BridgeView[];
    try {
      allBridges = await this.database.bridges();
    } catch (error) {
      const { message } = error as Error;
      if (mode === 'repair' && !(await this.mark.isAheadOf(given, []))) {
        await this.mark.update(given, []);
      }
      const placements = given.objects.map((object) => unplaced(object, message));
      return this.outcome(given, placements, { error: message, bridges: [], gaps: [] });
    }

    const isOutdated = await this.mark.isAheadOf(given, allBridges);
    const aged = mode === 'repair' ? withTrackingSettled(given, Date.now()) : given;
    const sorted = sortOutRemoved(sortOutClosed(aged, allBridges), allBridges);
    let { state } = sorted;
    const active = isOutdated ? distrust(state, sorted.active, allBridges) : sorted.active;
    const passingOn = (bridge: string): string[] | undefined => {
      const keys = state.closed?.find(({ name }) => name === bridge)?.passing;
      return keys && isOutdated ? uplinkKeys(keys) : keys;
    };
    const ours = allBridges.filter(
      ({ name }) =>
        passingOn(name) ||
        active.some(({ bridge }) => bridge === name) ||
        state.bridges.some((memory) => memory.name === name),
    );
    if (mode === 'repair' && state !== given) await this.folder.keep(state);
    if (mode === 'repair' && !isOutdated) await this.mark.update(state, ours);

    const placed = new Map<StoredObject, Placement>();
    const results = new Map<string, BridgeStatus>();
    for (const bridge of ours) {
      const objects = byPrecedence(active.filter((at) => at.bridge === bridge.name));
      const memory = state.bridges.find(({ name }) => name === bridge.name);
      try {
        const keeper = this.keeperOf(bridge.name);
        const input = {
          bridge,
          allBridges,
          objects,
          shared: state.shared,
          memory,
          folderId: state.folderId,
          listeners: state.metadata?.listeners,
          passing: passingOn(bridge.name),
        };
        let survey = await keeper.survey(input);
        const bridges = [...state.bridges.filter((other) => other !== memory), survey.memory];
        state = { ...state, bridges: bridges.sort((a, b) => a.name.localeCompare(b.name)) };
        let warnings: string[] = [];
        try {
          if (mode === 'repair') warnings = await this.repair(bridge, survey, state);
        } catch (error) {
          if (!(error instanceof BundleError)) throw error;
          survey = await keeper.survey(input, await keeper.findRefused(survey));
          warnings = await this.repair(bridge, survey, state);
        }
        for (const found of asFound(survey, mode === 'repair')) placed.set(found.object, found);
        results.set(bridge.name, bridgeStatus(bridge, survey, warnings));
      } catch (error) {
        for (const object of objects)
          placed.set(object, unplaced(object, (error as Error).message));
        results.set(bridge.name, bridgeStatus(bridge, error as Error));
      }
    }
    for (const bridge of allBridges.filter(({ name }) => !results.has(name))) {
      const ownFlows = await readOwnFlows(bridge, this.toolsFor(bridge.name));
      results.set(bridge.name, { ...bridgeStatus(bridge, undefined), ownFlows });
    }
    const placements = active.map((object): Placement => {
      const found = placed.get(object) ?? unplaced(object, notABridge(object.bridge));
      const isDistrusted = isOutdated && object.origin === 'server' && !object.removed;
      return isDistrusted ? { ...found, state: 'failed', reason: OUTDATED } : found;
    });
    const outcome = this.outcome(state, placements, {
      error: null,
      bridges: allBridges.flatMap(({ name }) => results.get(name) ?? []),
      gaps: [...(isOutdated ? [OUTDATED] : []), ...findGaps(state, placements, allBridges)],
    });
    const listeners = state.metadata?.listeners ?? [];
    return { ...outcome, surroundings: { bridges: allBridges, listeners } };
  }

  close(): void {
    this.onChange = undefined;
    this.database.close();
    for (const keeper of this.keepers.values()) keeper.close();
  }

  /** Gives warnings. The switch's database may share the full disk, and must not hold up the flows. */
  private async repair(bridge: BridgeView, survey: Survey, state: HostState): Promise<string[]> {
    const { database } = this;
    const keeper = this.keeperOf(bridge.name);
    const isInUse = survey.placements.length > 0 || survey.gate !== undefined;
    const warnings = new Set<string>();
    const warn = ({ message }: Error): void => {
      warnings.add(
        `Open vSwitch's database took no change for ${bridge.name} (${message}). Until it does, a ` +
          'reload of the switch may flood to guarded ports, and a released port may hear no broadcast.',
      );
    };
    await keeper.releasePorts(survey);
    await database.setSeal(survey.seals.none, 'none').catch(warn);
    await this.folder.keep(state);
    if (isInUse) await database.setOwner(bridge, state.folderId).catch(warn);
    await database.setSeal(survey.seals.deaf, 'deaf').catch(warn);
    await keeper.repair(survey);
    // Only now that no flow of theirs leads to NORMAL.
    await database.setSeal(survey.seals.mute, 'mute').catch(warn);
    if (!isInUse) await database.setOwner(bridge, null).catch(warn);
    return [...warnings];
  }

  private outcome(
    { managed }: HostState,
    placements: Placement[],
    rest: Pick<HostStatus, 'error' | 'bridges' | 'gaps'>,
  ): Outcome {
    const objects = placements.map(objectStatus).sort((a, b) => a.name.localeCompare(b.name));
    const { problem } = this.folder;
    const source = { generation: managed?.generation ?? null, term: managed?.term };
    const diskProblem = problem && `${problem} ${UNSAVED}`;
    return { placements, status: { ...source, diskProblem, objects, ...rest } };
  }

  private keeperOf(bridge: string): BridgeKeeper {
    const keeper =
      this.keepers.get(bridge) ?? new BridgeKeeper(this.toolsFor(bridge), this.onChange);
    this.keepers.set(bridge, keeper);
    return keeper;
  }
}

function byPrecedence(objects: readonly StoredObject[]): StoredObject[] {
  const rank = ({ origin, removed }: StoredObject): number =>
    removed ? 2 : Number(origin === 'server');
  return objects.toSorted((a, b) => rank(a) - rank(b));
}
