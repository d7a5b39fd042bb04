import { z } from 'zod';

import { labelledTraffic, labelTraffic } from '@/lib/compile/ovn/cut-label';
import { groupBy } from '@/lib/policy/group-by';
import { rememberedPair } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import { type TrafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';

import type { LiveRows } from '../northbound';
import { Note, type NoteLabels, noteText } from '../note';

export interface Lost extends Record<Direction, TrafficSet> {
  /** More was lost than these say, and too much for a cut. */
  isTooLarge?: true;
}

/** Ports that lose alike keep one object between them. */
export const uniteLost = rememberedPair((a: Lost, b: Lost): Lost => ({
  ingress: unionTraffic([a.ingress, b.ingress]),
  egress: unionTraffic([a.egress, b.egress]),
  ...((a.isTooLarge ?? b.isTooLarge) && { isTooLarge: true }),
}));

interface Uncut {
  lost: Lost;
  /** The last `nb_cfg` under which it may have passed. */
  openAt: number;
}

const noteEntry = z.object({
  lost: z.object({
    ingress: labelledTraffic,
    egress: labelledTraffic,
    isTooLarge: z.literal(true).optional(),
  }),
  ports: z.array(z.tuple([z.string(), z.string(), z.int()])),
});

/** What ports have lost that their chassis's agent has yet to cut. If the agent goes first, OVN must. */
export class LeftToAgents {
  private readonly byChassis = new Map<string, Map<string, Uncut>>();
  private readonly stored: Note<z.infer<typeof noteEntry>>;
  /** `byChassis` as the note's text, until it changes. */
  private printed: { text: string | undefined } | undefined;

  constructor(
    live: LiveRows,
    installationId: string,
    private readonly hasAgent: (chassis: string) => boolean,
  ) {
    this.stored = new Note(live, installationId, 'left-to-agents', noteEntry);
  }

  /** Takes OVN's note in place of what it holds. */
  recall(): void {
    const { text } = this.stored;
    if (this.printed && this.printed.text === text) return;
    this.byChassis.clear();
    for (const { lost, ports } of this.stored.read()) {
      for (const [chassis, port, openAt] of ports) this.add(chassis, port, { lost, openAt });
    }
    this.printed = { text };
  }

  note(): NoteLabels {
    this.printed ??= { text: this.print() };
    return this.stored.changeTo(this.printed.text);
  }

  add(chassis: string, port: string, { lost, openAt }: Uncut): void {
    this.printed = undefined;
    const ports = this.byChassis.get(chassis) ?? new Map<string, Uncut>();
    const before = ports.get(port)?.lost;
    ports.set(port, { lost: before ? uniteLost(before, lost) : lost, openAt });
    this.byChassis.set(chassis, ports);
  }

  on(chassis: string): ReadonlyMap<string, Uncut> {
    return this.byChassis.get(chassis) ?? new Map();
  }

  /** The ports whose agent has gone. */
  abandoned(): string[] {
    return [...this.byChassis].flatMap(([chassis, ports]) =>
      this.hasAgent(chassis) ? [] : [...ports.keys()],
    );
  }

  takeAbandoned(): Map<string, Lost> {
    const taken = new Map<string, Lost>();
    for (const [chassis, ports] of this.byChassis) {
      if (this.hasAgent(chassis)) continue;
      for (const [port, { lost }] of ports)
        taken.set(port, uniteLost(taken.get(port) ?? lost, lost));
      this.byChassis.delete(chassis);
      this.printed = undefined;
    }
    return taken;
  }

  keepOnly(isUncut: (chassis: string) => (port: string) => boolean): void {
    for (const [chassis, ports] of this.byChassis) {
      const test = isUncut(chassis);
      for (const port of ports.keys()) {
        if (test(port)) continue;
        ports.delete(port);
        this.printed = undefined;
      }
      if (ports.size === 0) this.byChassis.delete(chassis);
    }
  }

  private print(): string | undefined {
    const all = [...this.byChassis].flatMap(([chassis, ports]) =>
      [...ports].map(([port, uncut]) => ({ chassis, port, ...uncut })),
    );
    const entries = [...groupBy(all, ({ lost }) => lost)].map(
      ([{ ingress, egress, isTooLarge }, same]) => ({
        lost: { ingress: labelTraffic(ingress), egress: labelTraffic(egress), isTooLarge },
        ports: same.map(({ chassis, port, openAt }) => [chassis, port, openAt]),
      }),
    );
    return noteText(entries);
  }
}
