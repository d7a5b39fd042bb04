import { BridgeKeeper, type Survey } from './bridge-keeper';
import { type Placement, unplaced } from './plan';
import { sortOutRemoved } from './removed-guards';
import type { StateFolder } from './state/folder';
import type { HostState, StoredObject } from './state/schema';
import { asFound, bridgeStatus, objectStatus } from './status';
import { type BridgeView, SwitchDatabase } from './switch/database';
import { BridgeTools } from './switch/tools';
import type { HostStatus } from './types';

export interface Outcome {
  status: HostStatus;
  placements: Placement[];
}

export function notABridge(name: string): string {
  return `${name} is not an Open vSwitch bridge on this host. A Linux bridge cannot hold flows.`;
}

/** Brings every bridge in line with a state. The caller holds the folder's lock. */
export class Reconciler {
  readonly database: SwitchDatabase;
  private readonly keepers = new Map<string, BridgeKeeper>();
  private onChange: (() => void) | undefined;

  constructor(
    private readonly folder: StateFolder,
    private readonly runDir: string,
  ) {
    this.database = new SwitchDatabase(runDir, () => this.onChange?.());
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

  /** Trouble with the switch is reported in the status. With `compare`, nothing is changed. */
  async run(given: HostState, mode: 'repair' | 'compare'): Promise<Outcome> {
    let allBridges: BridgeView[];
    try {
      allBridges = await this.database.bridges();
    } catch (error) {
      const { message } = error as Error;
      const placements = given.objects.map((object) => unplaced(object, message));
      return outcome(given, placements, { error: message, bridges: [] });
    }

    const { active, state: sorted } = sortOutRemoved(given, allBridges);
    let state = sorted;
    if (mode === 'repair' && state !== given) await this.folder.write(state);
    const placed = new Map<StoredObject, Placement>();
    const results = new Map<string, Survey | Error>();
    for (const bridge of allBridges) {
      const { folderId } = state;
      const listeners = state.metadata?.listeners;
      const objects = byPrecedence(active.filter((at) => at.bridge === bridge.name));
      const memory = state.bridges.find(({ name }) => name === bridge.name);
      if (objects.length === 0 && !memory) continue;
      try {
        const keeper = this.keeperOf(bridge.name);
        const survey = await keeper.survey({
          bridge,
          allBridges,
          objects,
          memory,
          folderId,
          listeners,
        });
        if (mode === 'repair') {
          await keeper.releasePorts(survey);
          const bridges = [...state.bridges.filter((other) => other !== memory), survey.memory];
          state = { ...state, bridges: bridges.sort((a, b) => a.name.localeCompare(b.name)) };
          await this.folder.write(state);
          if (objects.length > 0) await this.database.setOwner(bridge, folderId);
          await keeper.repair(survey);
          if (objects.length === 0) await this.database.setOwner(bridge, null);
        }
        for (const found of asFound(survey, mode === 'repair')) placed.set(found.object, found);
        results.set(bridge.name, survey);
      } catch (error) {
        for (const object of objects)
          placed.set(object, unplaced(object, (error as Error).message));
        results.set(bridge.name, error as Error);
      }
    }
    const placements = active.map(
      (object) => placed.get(object) ?? unplaced(object, notABridge(object.bridge)),
    );
    const bridges = allBridges.map((bridge) => bridgeStatus(bridge, results.get(bridge.name)));
    return outcome(state, placements, { error: null, bridges });
  }

  close(): void {
    this.onChange = undefined;
    this.database.close();
    for (const keeper of this.keepers.values()) keeper.close();
  }

  private keeperOf(bridge: string): BridgeKeeper {
    const keeper =
      this.keepers.get(bridge) ?? new BridgeKeeper(this.toolsFor(bridge), this.onChange);
    this.keepers.set(bridge, keeper);
    return keeper;
  }
}

function outcome(
  { managed }: HostState,
  placements: Placement[],
  rest: Pick<HostStatus, 'error' | 'bridges'>,
): Outcome {
  const objects = placements.map(objectStatus).sort((a, b) => a.name.localeCompare(b.name));
  return {
    placements,
    status: { generation: managed?.generation ?? null, term: managed?.term, objects, ...rest },
  };
}

function byPrecedence(objects: readonly StoredObject[]): StoredObject[] {
  const rank = ({ origin, removed }: StoredObject): number =>
    removed ? 2 : Number(origin === 'server');
  return objects.toSorted((a, b) => rank(a) - rank(b));
}
