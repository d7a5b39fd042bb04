import { EventEmitter } from 'node:events';
import { readdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { coalesce } from '@/lib/backends/coalesce';
import type { PortSecurity } from '@/lib/formats/port-security';
import { groupBy } from '@/lib/policy/group-by';

import { Follower } from './follower';
import { guardedBridges } from './guarded-bridges';
import { countRules, liveFlows, tracePacket } from './inspect';
import { applyLocally, type Applied, deleteLocally, withTapReleased } from './local-changes';
import type { Placement } from './plan';
import { type Outcome, Reconciler } from './reconciler';
import { withManagedSet, withMetadata } from './state/changes';
import { StateFolder } from './state/folder';
import type { HostState, MetadataSettings } from './state/schema';
import { defaultRunDir } from './switch/tools';
import type { WatchedBridge } from './traffic/types';
import type {
  Host,
  HostStatus,
  ManagedSet,
  ObjectKey,
  RuleCount,
  TracePacket,
  TraceResult,
} from './types';

const SAVE_RETRY_MS = 1000;

export interface HostOptions {
  stateDir: string;
  /** Where Open vSwitch keeps its sockets. The default is `OVS_RUNDIR`, or the usual place. */
  runDir?: string;
}

/** Touches nothing until a method is called. Call `close` when done. */
export function openHost({ stateDir, runDir }: HostOptions): LocalHost {
  return new LocalHost(stateDir, runDir ?? defaultRunDir());
}

/** Whether every bridge that exists holds what it should. */
export function isInLine({ error, bridges }: HostStatus): boolean {
  return error === null && bridges.every((bridge) => bridge.error === null);
}

export class LocalHost implements Host {
  private readonly folder: StateFolder;
  private readonly reconciler: Reconciler;
  private readonly events = new EventEmitter<{ change: [HostStatus] }>();
  private follower: Follower | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private isClosed = false;
  private saveTimer: NodeJS.Timeout | undefined;
  /** That of the state file which `latest` is about. */
  private stamp: string | undefined;
  private readonly catchUp = coalesce(() =>
    this.locked(async (state) => {
      if (this.stamp !== (await this.folder.stamp())) await this.run(state, 'repair');
    }),
  );
  private latest: Outcome = {
    placements: [],
    status: {
      generation: null,
      error: 'Nothing has been compared yet.',
      diskProblem: null,
      gaps: [],
      objects: [],
      bridges: [],
    },
  };

  constructor(stateDir: string, runDir: string) {
    this.folder = new StateFolder(stateDir, resolve(runDir));
    this.reconciler = new Reconciler(this.folder, resolve(runDir));
  }

  replaceManaged(set: ManagedSet): Promise<HostStatus> {
    return this.locked((state) => this.enforce(withManagedSet(state, set)));
  }

  release(name: string): Promise<boolean> {
    return this.locked(async (state) => {
      const next = withTapReleased(state, name, this.latest.status);
      if (!next) return false;
      const { error, bridges } = await this.enforce(next.state);
      const failure = error ?? bridges.find((bridge) => bridge.name === next.bridge)?.error;
      if (failure)
        throw new Error(`The TAP stays shut until the switch takes the change. ${failure}`);
      return true;
    });
  }

  /** Applies all or none. Rejects with `RefusedObjects` if some do not fit this host. */
  apply(manifests: readonly PortSecurity[]): Promise<Applied[]> {
    const { database } = this.reconciler;
    return this.locked(async (state) =>
      applyLocally(state, manifests, await database.bridges(), (next) => this.commit(next)),
    );
  }

  /** Deletes all or none of these local objects, or releases TAPs that are being kept shut. */
  delete(names: readonly string[]): Promise<void> {
    return this.locked(async (state) => {
      const isObject = (name: string): boolean => state.objects.some((at) => at.name === name);
      // Only the switch knows the ports that are shut for having no object.
      const status = names.every(isObject) ? this.status() : await this.run(state, 'compare');
      await deleteLocally(state, names, status, (next) => this.commit(next));
    });
  }

  /** Stores the listeners, and gives them their flows. With none, it gives undefined. */
  configureMetadata(
    wanted: Omit<MetadataSettings, 'tokenKey'>,
  ): Promise<MetadataSettings | undefined> {
    return this.locked(async (state) => {
      const next = withMetadata(state, wanted);
      if (isDeepStrictEqual(next, state)) return state.metadata;
      await this.enforce(next);
      return next.metadata;
    });
  }

  watched(): WatchedBridge[] {
    return guardedBridges(this.latest, (bridge) => this.reconciler.toolsFor(bridge));
  }

  /** The result of the latest comparison, with the objects that it is about. */
  outcome(): Outcome {
    return this.latest;
  }

  /**
   * Like `outcome`, but never behind the state folder. Flows change only after the folder does, so
   * this cannot name the former holder of an address.
   */
  async settled(): Promise<Outcome> {
    if (this.stamp !== (await this.folder.stamp())) await this.catchUp();
    return this.latest;
  }

  reconcile(): Promise<HostStatus> {
    return this.locked((state) => this.run(state, 'repair'));
  }

  /** Like `reconcile`, but changes nothing: an object whose flows are wrong shows as failed. */
  compare(): Promise<Outcome> {
    return this.locked(async (state) => {
      await this.run(state, 'compare');
      return this.latest;
    });
  }

  async follow(): Promise<HostStatus> {
    await this.locked(async () => {
      if (this.follower) return;
      await this.removeLeftovers().catch(() => {});
      const run = coalesce(async () => {
        await this.reconcile().catch(({ message }: Error) => this.publishFailure(message));
      });
      const follower = new Follower(this.folder.dir, () => void run());
      this.reconciler.watch(() => follower.wake());
      this.follower = follower;
    });
    return this.reconcile();
  }

  status(): HostStatus {
    return this.latest.status;
  }

  onChange(listener: (status: HostStatus) => void): () => void {
    this.events.on('change', listener);
    return () => this.events.off('change', listener);
  }

  async flows(key: ObjectKey): Promise<string[]> {
    const placement = this.find(key);
    if (!placement.flows) return [];
    return liveFlows(this.reconciler.toolsFor(placement.object.bridge), placement);
  }

  async ruleCounts(): Promise<(ObjectKey & { rules: RuleCount[] })[]> {
    const filtering = this.latest.placements.filter(({ policy }) => policy);
    const counts = Array.from(
      groupBy(filtering, ({ object }) => object.bridge),
      ([bridge, placements]) => countRules(this.reconciler.toolsFor(bridge), placements),
    );
    return (await Promise.all(counts)).flat();
  }

  async trace(key: ObjectKey, packet: TracePacket): Promise<TraceResult> {
    const placement = this.find(key);
    return tracePacket(this.reconciler.toolsFor(placement.object.bridge), placement, packet);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.queue;
    clearTimeout(this.saveTimer);
    this.follower?.stop();
    this.reconciler.close();
  }

  private locked<Result>(work: (state: HostState) => Promise<Result>): Promise<Result> {
    if (this.isClosed) return Promise.reject(new Error('The host was closed.'));
    const result = this.queue.then(() =>
      this.folder.withLock(async () => work(await this.folder.read())),
    );
    this.queue = result.catch(() => {});
    return result;
  }

  /** For what the server can send again: it is enforced whether or not the disk takes it. */
  private async enforce(state: HostState): Promise<HostStatus> {
    await this.folder.keep(state);
    return this.run(state, 'repair');
  }

  /** For a local change, of which the disk has the only record. Unsaved, a restart would undo it. */
  private async commit(change: Partial<HostState>): Promise<HostStatus> {
    const state = { ...(await this.folder.read()), ...change };
    await this.folder.write(state).catch(({ message }: Error) => {
      throw new Error(`Nothing was changed. ${message}`);
    });
    return this.run(state, 'repair');
  }

  private saveLater(): void {
    if (!this.follower || !this.latest.status.diskProblem) return;
    this.saveTimer ??= setTimeout(() => {
      this.saveTimer = undefined;
      this.locked(async (state) => {
        await this.folder.keep(state);
        if (this.folder.problem) this.saveLater();
        else await this.run(state, 'repair');
      }).catch(({ message }: Error) => this.publishFailure(message));
    }, SAVE_RETRY_MS);
  }

  private async run(state: HostState, mode: 'repair' | 'compare'): Promise<HostStatus> {
    const outcome = await this.reconciler.run(state, mode);
    this.stamp = await this.folder.stamp();
    return this.publish(outcome);
  }

  private publish(outcome: Outcome): HostStatus {
    const hasChanged = !isDeepStrictEqual(outcome.status, this.latest.status);
    this.latest = outcome;
    this.follower?.finished(isInLine(outcome.status));
    this.saveLater();
    if (hasChanged) this.events.emit('change', outcome.status);
    return outcome.status;
  }

  private publishFailure(error: string): void {
    if (this.isClosed) return;
    this.stamp = undefined;
    const { placements, status } = this.latest;
    const objects = status.objects.map((at) => ({
      ...at,
      state: 'failed' as const,
      reason: error,
    }));
    this.publish({ placements, status: { ...status, error, objects } });
  }

  private find({ origin, name }: ObjectKey): Placement {
    const found = this.latest.placements.find(
      ({ object }) => object.origin === origin && object.name === name,
    );
    if (!found) throw new Error(`This host has no object named ${name}.`);
    return found;
  }

  /** A process that was killed can leave its input for `ovs-ofctl` behind. */
  private async removeLeftovers(): Promise<void> {
    for (const file of await readdir(this.folder.dir)) {
      if (/^[\da-f-]{36}\.flows$/.test(file)) await rm(join(this.folder.dir, file));
    }
  }
}
