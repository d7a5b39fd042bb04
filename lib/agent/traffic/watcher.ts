import { setTimeout as delay } from 'node:timers/promises';

import type { Sight, TrafficBatch } from '@/lib/formats/traffic-protocol';
import { groupBy } from '@/lib/policy/group-by';

import { Conntrack } from '../conntrack/conntrack';
import { Duty } from '../duty';
import { ConnectionWatcher } from './connection-watcher';
import { DropWatcher } from './drop-watcher';
import { Ledger } from './ledger';
import { keepReportFlows } from './report-flows';
import type { TrafficSource, WatchedBridge, WatchedPort } from './types';

const EVERY_MS = { drops: 1000, losses: 1000, connections: 2000, batches: 1000 };
const RETRY_MS = 2000;
const PATIENCE_MS = 1000;
/** A port that is first watched this soon after the agent's start was probably watched before it. */
const RESTART_MS = 10_000;

export interface WatcherOptions {
  sources: readonly TrafficSource[];
  /** Rejects if the batch is worth sending again. */
  send(batch: TrafficBatch, signal: AbortSignal): Promise<void>;
  say(message: string): void;
}

/** Records the connections that the host's switch allows and drops. It decides no packet's fate. */
export class TrafficWatcher {
  private readonly ledger = new Ledger();
  private readonly drops = new Map<string, { bridge: WatchedBridge; watcher: DropWatcher }>();
  private readonly connections = new Map<string, ConnectionWatcher>();
  private readonly startedAt = Date.now();
  private readonly closing = new AbortController();
  private readonly stops: (() => void)[];
  private lastProblem: string | undefined;
  private retryAt = 0;
  private readonly duties = {
    drops: this.duty(() => this.followDrops(), EVERY_MS.drops),
    losses: this.duty(() => this.countLosses(), EVERY_MS.losses),
    connections: this.duty(() => this.pollConnections(), EVERY_MS.connections),
    batches: this.duty(async () => this.closeBatch(), EVERY_MS.batches),
    sending: this.duty(() => this.send(), RETRY_MS),
  };

  constructor(private readonly options: WatcherOptions) {
    this.stops = options.sources.map((source) => source.onChange(() => this.portsChanged()));
    for (const duty of Object.values(this.duties)) duty.wake();
  }

  /** Resolves once new ports are being watched, so that none is shown as enforced before it is. */
  async caughtUp(): Promise<void> {
    const isBehind = this.bridges().some((bridge) =>
      bridge.ports.some(
        (port) =>
          port.showsDrops && this.sightOf(bridge, port) !== (port.isTracked ? 'all' : 'dropped'),
      ),
    );
    // A watcher that is in trouble must not slow every change.
    if (!isBehind || this.lastProblem) return;
    const { drops, connections, batches } = this.duties;
    const work = Promise.all([drops.run(), connections.run()]).then(() => batches.wake());
    await Promise.race([work, delay(PATIENCE_MS, null, { ref: false })]);
  }

  /** Leaves its flows in the switch, where they go on dropping what the guards would. */
  async close(): Promise<void> {
    for (const stop of this.stops) stop();
    const { sending, ...others } = this.duties;
    await Promise.all(Object.values(others).map((duty) => duty.close()));
    for (const { watcher } of this.drops.values()) watcher.close();
    this.ledger.turnPage([], Date.now());
    await Promise.race([sending.run(), delay(PATIENCE_MS, null, { ref: false })]);
    this.closing.abort();
    await sending.close();
  }

  private duty(work: () => Promise<void>, everyMs: number): Duty {
    return new Duty(work, () => this.tellProblem(), everyMs);
  }

  private bridges(): WatchedBridge[] {
    const all = this.options.sources.flatMap((source) => source.watched());
    return all.filter(({ ports }) => ports.length > 0);
  }

  private portsChanged(): void {
    this.duties.drops.wake();
    // A turned connection on a plain bridge waits for its new mark.
    const isWaiting = (bridge: WatchedBridge, port: WatchedPort): boolean =>
      port.mark !== undefined ||
      (port.isTracked && !this.connections.get(bridge.datapath)?.sees(port));
    if (this.bridges().some((bridge) => bridge.ports.some((port) => isWaiting(bridge, port)))) {
      this.duties.connections.wake();
    }
  }

  private async followDrops(): Promise<void> {
    const bridges = new Map(this.bridges().map((bridge) => [bridge.tools.socket, bridge]));
    for (const [socket, { bridge, watcher }] of this.drops) {
      if (bridges.has(socket)) continue;
      this.drops.delete(socket);
      watcher.close();
      // The bridge may be gone, and its flows with it.
      if (!bridge.isOvns) await keepReportFlows(bridge.tools, []).catch(() => {});
    }
    await each(bridges, ([socket, bridge]) => {
      const watcher =
        this.drops.get(socket)?.watcher ??
        new DropWatcher(bridge, this.ledger, () => this.duties.drops.wake());
      this.drops.set(socket, { bridge, watcher });
      return watcher.follow(bridge.ports);
    });
  }

  private countLosses(): Promise<void> {
    return each(this.drops.values(), ({ watcher }) => watcher.countLosses());
  }

  private pollConnections(): Promise<void> {
    const isRestart = Date.now() - this.startedAt < RESTART_MS;
    const byDatapath = groupBy(this.bridges(), ({ datapath }) => datapath);
    for (const name of this.connections.keys())
      if (!byDatapath.has(name)) this.connections.delete(name);
    return each(byDatapath, ([datapath, bridges]) => {
      const watcher =
        this.connections.get(datapath) ??
        new ConnectionWatcher(new Conntrack(datapath, bridges[0].tools), this.ledger);
      this.connections.set(datapath, watcher);
      const ports = bridges.flatMap(({ ports }) => ports.filter(({ isTracked }) => isTracked));
      return watcher.poll(ports, isRestart);
    });
  }

  private closeBatch(): void {
    const watched = this.bridges().flatMap((bridge) =>
      bridge.ports.map((port) => ({ port, sees: this.sightOf(bridge, port) })),
    );
    this.ledger.turnPage(watched, Date.now());
    if (this.ledger.queue.first) this.duties.sending.wake();
  }

  private sightOf({ tools, datapath }: WatchedBridge, port: WatchedPort): Sight | undefined {
    const allowed = this.connections.get(datapath)?.sees(port);
    const dropped = this.drops.get(tools.socket)?.watcher.sees(port);
    if (allowed) return dropped ? 'all' : 'allowed';
    return dropped ? 'dropped' : undefined;
  }

  /** The link already says why a server is out of reach. */
  private async send(): Promise<void> {
    const { queue } = this.ledger;
    for (let batch = queue.first; batch && Date.now() >= this.retryAt; batch = queue.first) {
      const sent = batch;
      await this.options.send({ ...sent, sentAt: Date.now() }, this.closing.signal).then(
        () => queue.remove(sent),
        () => (this.retryAt = Date.now() + RETRY_MS),
      );
    }
  }

  private tellProblem(): void {
    const problem = Object.values(this.duties).find((duty) => duty.problem)?.problem;
    if (problem && problem !== this.lastProblem)
      this.options.say(`Some traffic is not being watched: ${problem}`);
    this.lastProblem = problem;
  }
}

/** One bridge's failure does not keep the others from their turn. */
async function each<Item>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const running = Array.from(items, work);
  await Promise.allSettled(running);
  await Promise.all(running);
}
