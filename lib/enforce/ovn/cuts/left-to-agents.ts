import { rememberedPair } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import { type TrafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';

export type Lost = Record<Direction, TrafficSet>;

/** Ports that lose alike keep one object between them. */
export const uniteLost = rememberedPair((a: Lost, b: Lost): Lost => ({
  ingress: unionTraffic([a.ingress, b.ingress]),
  egress: unionTraffic([a.egress, b.egress]),
}));

/** What ports have lost that their chassis's agent has yet to cut. If the agent goes first, OVN must. */
export class LeftToAgents {
  private readonly byChassis = new Map<string, Map<string, Lost>>();

  constructor(private readonly hasAgent: (chassis: string) => boolean) {}

  add(chassis: string, port: string, lost: Lost): void {
    const ports = this.byChassis.get(chassis) ?? new Map<string, Lost>();
    const before = ports.get(port);
    this.byChassis.set(chassis, ports.set(port, before ? uniteLost(before, lost) : lost));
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
      for (const [port, lost] of ports) taken.set(port, uniteLost(taken.get(port) ?? lost, lost));
      this.byChassis.delete(chassis);
    }
    return taken;
  }

  keepOnly(isUncut: (chassis: string) => (port: string) => boolean): void {
    for (const [chassis, ports] of this.byChassis) {
      const test = isUncut(chassis);
      for (const port of ports.keys()) if (!test(port)) ports.delete(port);
      if (ports.size === 0) this.byChassis.delete(chassis);
    }
  }
}
