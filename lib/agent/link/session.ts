import { coalesce } from '@/lib/backends/coalesce';
import {
  AGENT_PATHS,
  type HostObject,
  type PacketCounts,
  type Question,
  type ServerMessage,
} from '@/lib/formats/agent-protocol';
import { NOTHING_SHARED, type Shared, withChanges } from '@/lib/formats/operator-protocol';

import type { ChassisAgent } from '../chassis';
import { TrafficWatcher } from '../traffic/watcher';
import type { Host } from '../types';
import { answer } from './answer';
import type { Connection } from './connection';
import { countPackets, reportOf } from './report';

type Opening = Extract<ServerMessage, { type: 'all' }>;
type Changes = Extract<ServerMessage, { type: 'changes' }>;

/** Carries out what one stream asks for. It confirms only what the switch has been given. */
export class Session {
  /** One at a time, so a burst of changes is applied together, and reports stay in order. */
  private readonly step = coalesce(() => this.applyAndReport());
  private readonly wanted: Map<string, HostObject>;
  private shared: Shared;
  private generation: number;
  private term: string | undefined;
  private closedBridges: string[] | undefined;
  private hasChanges = true;
  private isCountDue = false;
  /** By name. */
  private applied: ReadonlyMap<string, HostObject> = new Map();
  private packets: PacketCounts = {};
  private isClosed = false;
  private readonly stopListening: () => void;

  constructor(
    private readonly host: Host,
    private readonly connection: Connection,
    private readonly enrolmentId: string,
    private readonly opening: Opening,
    private readonly chassis?: ChassisAgent,
    private readonly watcher?: Pick<TrafficWatcher, 'caughtUp'>,
  ) {
    this.wanted = new Map(opening.objects.map((object) => [object.id, object]));
    this.shared = opening.shared ? withChanges(NOTHING_SHARED, opening.shared) : NOTHING_SHARED;
    this.generation = opening.generation;
    this.term = opening.term;
    this.closedBridges = opening.closedBridges;
    const stops = [host, chassis].map((part) => part?.onChange(() => this.wake()));
    this.stopListening = () => stops.forEach((stop) => stop?.());
    this.wake();
  }

  take({ generation, term, objects, removed, versions, shared, closedBridges }: Changes): void {
    if (generation < this.generation) {
      throw new Error(`The server went back from generation ${this.generation} to ${generation}.`);
    }
    this.generation = generation;
    this.term = term;
    this.closedBridges = closedBridges ?? this.closedBridges;
    for (const id of removed) this.wanted.delete(id);
    for (const object of objects) this.wanted.set(object.id, object);
    for (const [id, version] of Object.entries(versions ?? {})) {
      const object = this.wanted.get(id);
      if (object) this.wanted.set(id, { ...object, version });
    }
    if (shared) this.shared = withChanges(this.shared, shared);
    // Counting reads every flow, so it waits for a pulse and never holds up a change.
    if (removed.length + objects.length > 0 || versions || shared || closedBridges)
      this.hasChanges = true;
    else this.isCountDue = true;
    this.wake();
  }

  reply(id: string, question: Question): void {
    void answer(this.host, question)
      .catch(({ message }: Error) => ({ error: message.slice(0, 2000) }))
      // A release is reported first, so that whoever asked then sees its effect.
      .then(async (reply) => {
        if (question.type === 'release') await this.step();
        await this.connection.post(AGENT_PATHS.answer, { id, answer: reply });
      })
      .catch((error) => this.connection.end(error));
  }

  /** Waits for a change that is being applied, so that the next session starts after it. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.stopListening();
    await this.step();
  }

  private wake(): void {
    this.step().catch((error) => this.connection.end(error));
  }

  private async applyAndReport(): Promise<void> {
    if (this.isClosed) return;
    const { host, generation, term } = this;
    if (this.hasChanges) {
      this.hasChanges = false;
      const objects = [...this.wanted.values()];
      await host.replaceManaged({
        installation: this.enrolmentId,
        generation,
        term,
        closedBridges: this.closedBridges,
        shared: this.shared,
        objects: objects.map(({ id, version, watch, ...stored }) => ({
          ...stored,
          uid: id,
          ...(watch && { watch: { ...watch, version } }),
        })),
      });
      this.applied = new Map(objects.map((object) => [object.name, object]));
    } else if (this.isCountDue) {
      this.isCountDue = false;
      // If the switch is away, the status says so.
      this.packets = await countPackets(host, this.applied).catch(() => ({}));
    }
    await this.watcher?.caughtUp();
    await this.connection.post(AGENT_PATHS.report, {
      session: this.opening.session,
      generation,
      report: { ...reportOf(host.status(), this.applied), chassis: this.chassis?.report() },
      packets: this.packets,
    });
  }
}
