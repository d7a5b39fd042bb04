import { setTimeout as delay } from 'node:timers/promises';

import { WATCHER_ID } from '@/lib/compile/openflow/flow';
import { DROP_METER } from '@/lib/compile/ovn/watch';
import { sumOf } from '@/lib/policy/sum-of';

import { Channel } from '../switch/channel';
import { type Drop, readDrop } from './packet-in';
import { readFirstPacket } from './read-frame';
import { keepReportFlows, meterIn } from './report-flows';
import type { Recorder, WatchedBridge, WatchedPort } from './types';

/** A retry within this, or at most twice this, is the same attempt. It is also how often meters are looked for. */
const MEMORY_MS = 60_000;
/** For a packet that a meter has counted to reach us. */
const IN_FLIGHT_MS = 200;

interface Metered {
  /** The interface whose packets it met last. */
  id: string;
  /** Its count, less the packets that have been received or reported lost. */
  accounted: number;
}

/** Hears of the packets that one bridge drops, and counts those that its meters keep from us. */
export class DropWatcher {
  private channel: Channel | undefined;
  private ports = new Map<number, WatchedPort>();
  /** The ports that the bridge's flows were last found right for. */
  private installed: string | undefined;
  private showing = new Set<number>();
  private attempts = { recent: new Set<string>(), older: new Set<string>(), since: Date.now() };
  /** Packets since the last count, by what leads to their meter: on OVN a cookie, and otherwise a zone. */
  private received = new Map<string | number, { id: string; count: number }>();
  private readonly metersByCookie = new Map<string, number | undefined>();
  private readonly meters = new Map<number, Metered>();
  private counts = new Map<number, number>();
  private isCountDue = false;
  /** Of what operator rules dropped on OVN: the packets received that no count has covered, and since when some have come. */
  private shared: { received: number; since: number; lastAt: number } | undefined;

  constructor(
    private readonly bridge: Pick<WatchedBridge, 'tools' | 'isOvns'>,
    private readonly recorder: Recorder,
    private readonly wake: () => void,
  ) {}

  sees({ zone, showsDrops }: WatchedPort): boolean {
    return showsDrops && this.showing.has(zone) && this.channel?.isOpen === true;
  }

  async follow(ports: readonly WatchedPort[]): Promise<void> {
    const { tools, isOvns } = this.bridge;
    this.ports = new Map(ports.map((port) => [port.zone, port]));
    if (Date.now() - this.attempts.since > MEMORY_MS) {
      this.attempts = { recent: new Set(), older: this.attempts.recent, since: Date.now() };
      this.metersByCookie.clear();
      this.installed = undefined;
    }
    if (!this.channel?.isOpen) await this.connect();
    const wanted = ports.map(({ zone, isTracked }) => `${zone} ${isTracked}`).join();
    if (!isOvns && this.installed !== wanted) {
      // Before the work, so that a change of flows during it asks for another look.
      this.installed = wanted;
      await keepReportFlows(tools, ports).catch((error: unknown) => {
        this.installed = undefined;
        this.showing.clear();
        throw error;
      });
    }
    this.showing = new Set(this.ports.keys());
  }

  /** A meter that loses packets also passes some, so while none come there is nothing to count. */
  async countLosses(): Promise<void> {
    if (this.received.size === 0 && !this.isCountDue && !this.shared) return;
    const [before, countedAt] = [this.counts, Date.now()];
    this.counts = await this.bridge.tools.meterCounts();
    await delay(IN_FLIGHT_MS);
    const { received } = this;
    this.received = new Map();
    this.isCountDue = received.size > 0;
    for (const [meter, count] of before) {
      if ((this.counts.get(meter) ?? -1) >= count) continue;
      // It was deleted, and may have been made anew.
      this.meters.delete(meter);
      before.delete(meter);
    }
    for (const [key, { id, count }] of received) {
      const meter = typeof key === 'number' ? key : await this.meterOf(key);
      if (meter === undefined) continue;
      const accounted = this.meters.get(meter)?.accounted ?? before.get(meter) ?? 0;
      this.meters.set(meter, { id, accounted: accounted + count });
    }
    for (const [meter, metered] of this.meters) {
      const lost = (this.counts.get(meter) ?? 0) - metered.accounted;
      if (lost <= 0) continue;
      metered.accounted += lost;
      this.recorder.lose(metered.id, lost);
    }
    await this.countShared(before, countedAt);
  }

  close(): void {
    this.channel?.close();
  }

  /**
   * An operator rule's ACL has one meter for all its ports, so what that kept from us may be any port's. The
   * meters that are no slot's count together: finding a block list's would mean listing its 50,000 flows.
   */
  private async countShared(before: ReadonlyMap<number, number>, countedAt: number): Promise<void> {
    const { shared, counts } = this;
    if (!shared) return;
    const meters = await this.bridge.tools.metersAt(DROP_METER);
    const met = sumOf(
      meters.filter((meter) => counts.has(meter) && !this.meters.has(meter)),
      (meter) => (counts.get(meter) ?? 0) - (before.get(meter) ?? 0),
    );
    for (const { id, hasOperatorRules } of met > shared.received ? this.ports.values() : []) {
      if (hasOperatorRules) this.recorder.miss(id, shared.since);
    }
    // Those that came after the count belong to the next.
    const received = Math.max(0, shared.received - met);
    this.shared =
      met > 0 || shared.lastAt >= countedAt ? { ...shared, received, since: countedAt } : undefined;
  }

  private async connect(): Promise<void> {
    const { tools, isOvns } = this.bridge;
    this.showing.clear();
    this.installed = undefined;
    this.received.clear();
    this.shared = undefined;
    this.meters.clear();
    this.metersByCookie.clear();
    this.counts = await tools.meterCounts();
    const channel = new Channel(tools.socket, () => {
      this.installed = undefined;
      this.wake();
    });
    this.channel = channel;
    await channel.receivePackets(isOvns ? 0 : WATCHER_ID, (message) => {
      const drop = readDrop(message, isOvns);
      if (drop) this.take(drop);
    });
    if (!isOvns) await channel.watchFlows();
  }

  private take({ frame, zone, direction, cookie, isShared }: Drop): void {
    const port = this.ports.get(zone);
    if (isShared) {
      // Also for a port that is not watched, whose packets the meter counts too.
      this.shared ??= { received: 0, since: Date.now(), lastAt: 0 };
      this.shared.received++;
      this.shared.lastAt = Date.now();
    } else if (port) {
      const meterKey = this.bridge.isOvns ? cookie : zone;
      const count = (this.received.get(meterKey)?.count ?? 0) + 1;
      this.received.set(meterKey, { id: port.id, count });
    }
    if (!port) return;

    const packet = readFirstPacket(frame);
    // Only a stateless group needs a rule for replies.
    if (!packet || (packet.isReply && port.isTracked)) return;
    const { protocol, place, source, destination } = packet;
    const { recent, older } = this.attempts;
    const key = `${zone} ${packet.key}`;
    const isNew = !recent.has(key) && !older.has(key);
    recent.add(key);
    const remote = direction === 'ingress' ? source : destination;
    const sighting = {
      direction,
      protocol,
      remote,
      place,
      isDropped: true,
      isAnswered: false,
      isNew,
    };
    this.recorder.record(port, sighting, Date.now());
  }

  private async meterOf(cookie: string): Promise<number | undefined> {
    if (!this.metersByCookie.has(cookie)) {
      const [flow] = await this.bridge.tools.dump({ cookies: `${cookie}/-1` });
      this.metersByCookie.set(cookie, flow && meterIn(flow.text));
    }
    return this.metersByCookie.get(cookie);
  }
}
