import type { TrafficRecord } from '@/lib/formats/traffic-protocol';
import { formatHostOrPrefix, hostPrefix, type Prefix } from '@/lib/policy/prefix';
import { coveringPrefix, type Shape } from '@/lib/policy/traffic/conversation';

import type { Sighting } from './types';

/** The limits below count within this time. */
const WINDOW_MS = 5 * 60_000;
/** A peer that gets no answer on more ports is scanning. */
const SCANNED_PORTS = 32;
/** Apart, so that what a stranger tries in vain never takes the place of what is in use. */
const LIMITS = {
  answered: { peersOfService: 500, records: 1500 },
  unanswered: { peersOfService: 32, records: 300 },
};

type Entry = Omit<TrafficRecord, 'remote'> & { remote: Prefix };

/** Merges one interface's sightings into records, of which no traffic can make many. */
export class PortTally {
  private entries = new Map<string, Entry>();
  private windowStart = 0;
  private listed = { answered: new Set<string>(), unanswered: new Set<string>() };
  /** By the key of a scan or of a service's many peers: how many single records it would stand for. */
  private spread = new Map<string, number>();

  get size(): number {
    return this.entries.size;
  }

  add({ remote, place, isNew, ...rest }: Sighting, now: number): void {
    if (now - this.windowStart >= WINDOW_MS) {
      this.windowStart = now;
      this.listed = { answered: new Set(), unanswered: new Set() };
      this.spread = new Map();
    }
    const entry: Entry = {
      shape: 'single',
      remote: hostPrefix(remote),
      places: [place, place],
      connections: isNew ? 1 : 0,
      first: now,
      last: now,
      ...rest,
    };
    this.merge(entry, this.shapeFor(entry));
  }

  /** Gives what has been added since the last call. */
  take(): TrafficRecord[] {
    const records = Array.from(this.entries.values(), (entry) => ({
      ...entry,
      remote: formatHostOrPrefix(entry.remote),
    }));
    this.entries = new Map();
    return records;
  }

  private shapeFor(entry: Entry): Shape {
    const kind = entry.isAnswered ? 'answered' : 'unanswered';
    const [listed, limits] = [this.listed[kind], LIMITS[kind]];
    const key = keyOf(entry, 'single');
    const bounds: [Shape, number][] = [['many_peers', limits.peersOfService]];
    if (!entry.isAnswered) bounds.unshift(['scan', SCANNED_PORTS]);
    const [full] =
      bounds.find(([shape, most]) => (this.spread.get(keyOf(entry, shape)) ?? 0) > most) ?? [];
    if (listed.has(key)) return 'single';
    if (full) return full;
    if (listed.size >= limits.records) return 'other';

    listed.add(key);
    for (const [shape, most] of bounds) {
      const wider = keyOf(entry, shape);
      const count = (this.spread.get(wider) ?? 0) + 1;
      this.spread.set(wider, count);
      if (count <= most) continue;
      // Answered peers keep their own records, which proposals and replays need.
      if (!entry.isAnswered) this.fold(wider, shape);
      listed.delete(key);
      return shape;
    }
    return 'single';
  }

  /** The first of a scan or a flood, if they are still here, join the record that says so. */
  private fold(wider: string, shape: Shape): void {
    for (const [key, entry] of this.entries) {
      if (entry.shape !== 'single' || entry.isAnswered || keyOf(entry, shape) !== wider) continue;
      this.entries.delete(key);
      this.listed.unanswered.delete(key);
      this.merge(entry, shape);
    }
  }

  private merge(entry: Entry, shape: Shape): void {
    const key = keyOf(entry, shape);
    const held = this.entries.get(key);
    if (!held) {
      const protocol = shape === 'other' ? null : entry.protocol;
      return void this.entries.set(key, { ...entry, shape, protocol });
    }
    held.connections += entry.connections;
    held.isAnswered ||= entry.isAnswered;
    held.first = Math.min(held.first, entry.first);
    held.last = Math.max(held.last, entry.last);
    if (shape === 'single') return;
    held.remote = coveringPrefix(held.remote, entry.remote);
    held.places = [
      Math.min(held.places[0], entry.places[0]),
      Math.max(held.places[1], entry.places[1]),
    ];
  }
}

function keyOf(
  { direction, isDropped, isAnswered, protocol, remote, places }: Entry,
  shape: Shape,
): string {
  const common = `${shape} ${direction} ${isDropped} ${remote.family}`;
  switch (shape) {
    case 'single':
      return `${common} ${protocol} ${remote.value} ${places[0]}`;
    case 'scan':
      return `${common} ${protocol} ${remote.value}`;
    case 'many_peers':
      return `${common} ${protocol} ${places[0]} ${isAnswered}`;
    case 'other':
      return `${common} ${isAnswered}`;
  }
}
