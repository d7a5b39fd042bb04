import { PULSE_MS } from '@/lib/formats/agent-protocol';
import type { Subject } from '@/lib/model/subject';
import { remembered } from '@/lib/policy/remembered';

import type {
  ChassisAgents,
  EnrolledChassis,
  LocatedPort,
  OrderStream,
  OvnPorts,
} from '../chassis-types';
import { coalesce } from '../coalesce';
import type { BackendParts, Finding } from '../types';
import { OrderSender } from './order-sender';
import { PortBook } from './port-book';
import { lacksSlot, SlotKeeper } from './slot-keeper';
import { type Delay, withDelays, worstOf } from './status';

type Located = EnrolledChassis & { ports: readonly LocatedPort[] };

const idsOf = remembered((ports: readonly LocatedPort[]) => new Set(ports.map(({ id }) => id)));

/**
 * Directs the agents on OVN chassis. Once ovn-controller has installed a change, the agent there cuts
 * what the change forbids, and only then is it enforced.
 */
export class ChassisDirector {
  private readonly book: PortBook;
  private readonly slots: SlotKeeper;
  private readonly senders = new WeakMap<OrderStream, OrderSender>();
  private readonly work = coalesce(() => this.compileAndSend());
  private readonly pulse = setInterval(() => {
    this.isPulseDue = true;
    this.wake();
  }, PULSE_MS).unref();

  private located: { from: EnrolledChassis[]; ports: Map<string, LocatedPort[]> } | undefined;
  private isPulseDue = false;
  private isClosed = false;

  constructor(
    private readonly parts: BackendParts,
    private readonly agents: ChassisAgents,
    private readonly ovn: OvnPorts,
    isLeader: () => boolean,
  ) {
    this.book = new PortBook(parts);
    this.slots = new SlotKeeper(parts, this.book, isLeader, () => this.locate());
    ovn.onMove(() => (this.located = undefined));
    parts.follower.feed(async (_, step) => () => this.book.follow(step));
  }

  /** Call whenever a status may have changed. */
  wake(): void {
    this.work().catch((err) =>
      this.parts.log.warn({ err }, "Could not bring the chassis's agents up to date"),
    );
  }

  /** Takes OVN's findings for the subjects, in their order. */
  qualify(subjects: readonly Subject[], findings: Finding[]): Finding[] {
    const all = this.locate();
    if (all.length === 0) return findings;
    const open = all.map((chassis) => ({ ...chassis, unsettled: this.unsettledOn(chassis) }));
    return findings.map((finding, index) => {
      let isAffected: ((id: string) => boolean) | undefined;
      return withDelays(finding, (name) => {
        const chassis = open.find(({ report }) => report.name === name);
        if (!chassis) return undefined;
        if (!chassis.isLive) return 'silent';
        if (chassis.report.problem) return 'failed';
        if (chassis.unsettled.length === 0) return undefined;
        isAffected ??= this.ovn.affectedBy(subjects[index] as Subject);
        const delays = chassis.unsettled.flatMap(([id, delay]) => (isAffected?.(id) ? delay : []));
        return worstOf(delays);
      });
    });
  }

  /** The names of the ports on which the chassis's agent has cut all that is forbidden by now. */
  cutOn(name: string): Set<string> {
    const chassis = this.locate().find(({ report }) => report.name === name);
    if (!chassis?.isLive || chassis.report.problem) return new Set();
    const unsettled = new Map(this.unsettledOn(chassis));
    return new Set(
      chassis.ports.flatMap((port) => (port.isBound && !unsettled.has(port.id) ? port.name : [])),
    );
  }

  sentTo(hostId: string, id: string): { version?: string } | undefined {
    const chassis = this.locate().find((each) => each.hostId === hostId);
    if (!chassis || !idsOf(chassis.ports).has(id)) return undefined;
    const entry = this.book.get(id);
    return { version: entry?.isStale ? undefined : entry?.compiled?.port.version };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.pulse);
    await this.work();
    await this.slots.close();
  }

  private unsettledOn({ ports, report }: Located): [id: string, Delay][] {
    const awaited = this.ovn.awaitedSweeps(report.name);
    return ports.flatMap(({ id, name, isBound }): [string, Delay][] => {
      if (!isBound) return [];
      const [entry, done] = [this.book.get(id), report.done[name]];
      if (!report.knowsOperatorRules && entry?.compiled?.above.length) return [[id, 'outdated']];
      const isFresh = entry && !entry.isStale && report.generation >= entry.since;
      if (!isFresh || !done || done.version !== entry.compiled?.port.version) {
        return [[id, 'cutting']];
      }
      // Its slot is about to change its rows once more.
      if (report.isWatching && lacksSlot(entry.compiled)) return [[id, 'cutting']];
      if ((done.sequence ?? 0) < (awaited.get(name) ?? 0)) return [[id, 'cutting']];
      return done.failure ? [[id, 'failed']] : [];
    });
  }

  private locate(): Located[] {
    const enrolled = this.agents.enrolledChassis();
    const from = this.located?.from;
    const isSame = (each: EnrolledChassis, at: number): boolean =>
      each.report === from?.[at]?.report;
    if (!this.located || from?.length !== enrolled.length || !enrolled.every(isSame)) {
      const plugged = new Map(enrolled.map(({ report }) => [report.name, report.plugged]));
      const ports = this.ovn.locate(plugged);
      this.located = { from: enrolled, ports };
      this.book.keepExactly(new Set([...ports.values()].flat().map(({ id }) => id)));
    }
    const { ports } = this.located;
    return enrolled.map((each) => ({ ...each, ports: ports.get(each.report.name) ?? [] }));
  }

  private async compileAndSend(): Promise<void> {
    if (this.isClosed) return;
    this.locate();
    const hasCompiled = await this.book.compileStale();
    this.slots.wake();
    const isPulse = this.isPulseDue;
    this.isPulseDue = false;
    for (const { hostId, isLive, report, ports } of this.locate()) {
      const stream = isLive ? this.agents.streamOf(hostId) : undefined;
      if (!stream) continue;
      const sender = this.senders.get(stream) ?? new OrderSender(stream, this.book, this.ovn);
      this.senders.set(stream, sender);
      sender.update({ ...report, ports, generation: this.parts.follower.generation }, isPulse);
    }
    if (hasCompiled) this.parts.notify();
  }
}
