import { setTimeout as delay } from 'node:timers/promises';

import { ALL_TRAFFIC } from '@/lib/policy/filter';

import type { Conntrack, Mark } from '../conntrack/conntrack';
import { type AdmittedTraffic, isForbidden, type PortPolicy } from '../conntrack/forbidden';

/** A pass that finds nothing to do is the proof, so the last one only looks. */
const PASSES = 6;
/**
 * A packet for an entry that has just expired crashes Open vSwitch 3.1.0's userspace datapath. So one
 * this close to its end is left to expire or to be refreshed, and looked at again.
 */
const FADING_SECONDS = 2;

const EVERYTHING: AdmittedTraffic = { ingress: ALL_TRAFFIC, egress: ALL_TRAFFIC };

type Table = Pick<Conntrack, 'awaitRevalidation' | 'connections' | 'mark'>;

export interface PortToCut {
  name: string;
  zone: number;
}

interface Past {
  /** Undefined until its first sweep. */
  admitted: AdmittedTraffic | undefined;
  /** The connections that we have blocked. Others' blocks are not ours to lift. */
  blocked: Set<string>;
}

/** Blocks the connections that a port's policy forbids, and lifts our blocks that it admits again. */
export class ConnectionCutter {
  private readonly past = new Map<string, Past>();

  /** `policyOf` gives the newest that is known, or undefined for a port that admits everything. */
  constructor(private readonly policyOf: (name: string) => PortPolicy | undefined) {}

  /** Gives the names of the ports on which a forbidden connection is still open. */
  async sweep(conntrack: Table, ports: readonly PortToCut[]): Promise<Set<string>> {
    await conntrack.awaitRevalidation();
    const admittedAtStart = ports.map(({ name }) => this.policyOf(name)?.admitted ?? EVERYTHING);
    let remaining = ports;
    for (let pass = 1; remaining.length > 0; pass++) {
      const marks = await this.look(conntrack, remaining);
      const zones = new Set(marks.flatMap(({ zone, isBlocked }) => (isBlocked ? zone : [])));
      remaining = remaining.filter(({ zone }) => zones.has(zone));
      if (pass === PASSES) break;
      const lasting = marks.filter(({ connection }) => connection.secondsLeft > FADING_SECONDS);
      await conntrack.mark(lasting);
      if (lasting.length < marks.length && remaining.length > 0) await delay(1000);
    }
    const failed = new Set(remaining.map(({ name }) => name));
    ports.forEach(({ name }, index) => {
      if (!failed.has(name)) this.pastOf(name).admitted = admittedAtStart[index];
    });
    return failed;
  }

  keepOnly(names: ReadonlyMap<string, unknown>): void {
    for (const name of this.past.keys()) if (!names.has(name)) this.past.delete(name);
  }

  private async look(conntrack: Table, ports: readonly PortToCut[]): Promise<Mark[]> {
    const byZone = new Map(
      ports.map(({ name, zone }) => [zone, { name, blocked: new Set<string>() }]),
    );
    const marks: Mark[] = [];
    for await (const [zone, connection] of conntrack.connections(new Set(byZone.keys()))) {
      const port = byZone.get(zone);
      if (!port) continue;
      const [policy, past] = [this.policyOf(port.name), this.pastOf(port.name)];
      const isOurs = past.blocked.has(connection.key);
      // A block that rested on the earlier policy stands until both directions admit it.
      const earlier = isOurs && connection.isBlocked ? EVERYTHING : past.admitted;
      const isBlocked =
        policy !== undefined && isForbidden(connection, policy, earlier ?? ofGroupsAlone(policy));
      if (isBlocked && (isOurs || !connection.isBlocked)) port.blocked.add(connection.key);
      if (isBlocked ? !connection.isBlocked : isOurs) marks.push({ zone, connection, isBlocked });
    }
    for (const { name, blocked } of byZone.values()) this.pastOf(name).blocked = blocked;
    return marks;
  }

  private pastOf(name: string): Past {
    const past = this.past.get(name) ?? { admitted: undefined, blocked: new Set() };
    this.past.set(name, past);
    return past;
  }
}

/** An operator's deny may have come while no agent ran, and a guest must not escape it by an address that hides its direction. */
function ofGroupsAlone({ admitted: { ingress, egress } }: PortPolicy): AdmittedTraffic {
  return { ingress, egress };
}
