import { sumOf } from '@/lib/policy/sum-of';

import type { Conntrack } from '../conntrack/conntrack';
import { zoneOf } from '../conntrack/conntrack-entry';
import type { Recorder, WatchedPort } from './types';
import { ZoneReader } from './zone-reader';

/**
 * Listing an entry takes the switch about 5 µs, and the pause before a dump is a multiple of that. The
 * userspace datapath may forward in the thread that lists, so it gets a fiftieth of the time, and the kernel's a tenth.
 */
const PACE = {
  userspace: { pauseMsPerEntry: 0.25, lingerMs: 28_000 },
  kernel: { pauseMsPerEntry: 0.05, lingerMs: 10_000 },
};
/** Past this pause, the quiet ports are read one by one in between. */
const LONG_PAUSE_MS = 4000;
const CROWDED_ENTRIES = 5000;

/** Starting `ovs-appctl` takes a tenth of this. */
const PAUSE_MS_PER_DUMP = 150;
/** About 40 bytes each, and twice that during a dump. The userspace datapath is never asked for more. */
const ENTRIES_REMEMBERED = 400_000;

/** Finds allowed connections by listing one datapath's conntrack entries, which outlast even short ones. */
export class ConnectionWatcher {
  private readers = new Map<number, ZoneReader>();
  private lastDump = { endedAt: -Infinity, entries: 0 };
  private quietDueAt = 0;
  private hasFailed = false;

  constructor(
    private readonly conntrack: Pick<Conntrack, 'datapath' | 'lines' | 'size' | 'sizeOf'>,
    private readonly recorder: Recorder,
  ) {}

  sees({ zone, id }: WatchedPort): boolean {
    const reader = this.readers.get(zone);
    return !this.hasFailed && reader?.port.id === id && reader.readAt !== undefined;
  }

  /** `isRestart`: the entries of a port that is new to us may have been counted in an earlier life. */
  async poll(ports: readonly WatchedPort[], isRestart: boolean): Promise<void> {
    this.readers = new Map(
      ports.map((port) => {
        const known = this.readers.get(port.zone);
        const reader =
          known?.port.id === port.id ? known : new ZoneReader(port, this.recorder, !isRestart);
        return [port.zone, Object.assign(reader, { port })];
      }),
    );
    try {
      await this.readIfDue();
      this.hasFailed = false;
    } catch (error) {
      this.hasFailed = true;
      throw error;
    }
  }

  private get pace(): (typeof PACE)['kernel'] {
    return this.conntrack.datapath.startsWith('system@') ? PACE.kernel : PACE.userspace;
  }

  private async readIfDue(): Promise<void> {
    // The kernel has no cheap count, and lists its whole table for any one zone.
    const size = this.pace === PACE.userspace ? await this.conntrack.size() : undefined;
    const pause = (size ?? this.lastDump.entries) * this.pace.pauseMsPerEntry;
    if (Date.now() >= this.lastDump.endedAt + pause && (size ?? 0) <= ENTRIES_REMEMBERED) {
      const entries = await this.read(this.readers);
      this.lastDump = { endedAt: Date.now(), entries };
    } else if (size && pause > LONG_PAUSE_MS && Date.now() >= this.quietDueAt) {
      await this.readQuiet(size);
    }
  }

  /** So that a guest that fills the table does not hide its neighbours. */
  private async readQuiet(size: number): Promise<void> {
    const largestFirst = [...this.readers.values()].sort((a, b) => b.size - a.size);
    let unexplained = size - sumOf(largestFirst, (reader) => reader.size);
    let pause = 0;
    for (const reader of largestFirst) {
      const { zone } = reader.port;
      if (Math.max(reader.size, unexplained) >= CROWDED_ENTRIES) {
        const counted = await this.conntrack.sizeOf(zone);
        unexplained -= counted - reader.size;
        reader.size = counted;
        pause += PAUSE_MS_PER_DUMP;
      }
      if (reader.size >= CROWDED_ENTRIES) reader.skip(Date.now(), this.pace.lingerMs);
      else {
        const entries = await this.read(new Map([[zone, reader]]), zone);
        pause += PAUSE_MS_PER_DUMP + Math.min(entries, CROWDED_ENTRIES) * this.pace.pauseMsPerEntry;
      }
    }
    this.quietDueAt = Date.now() + pause;
  }

  /** Gives the number of entries listed, whoever's they are. */
  private async read(readers: ReadonlyMap<number, ZoneReader>, only?: number): Promise<number> {
    const crowded = [...this.readers.values()].filter(({ size }) => size >= CROWDED_ENTRIES);
    const room = Math.max(CROWDED_ENTRIES, ENTRIES_REMEMBERED / (crowded.length + 3));
    const now = Date.now();
    for (const reader of readers.values()) reader.begin(now);
    let entries = 0;
    for await (const line of this.conntrack.lines(only)) {
      entries++;
      readers.get(zoneOf(line))?.take(line, room);
    }
    for (const reader of readers.values()) await reader.end(this.pace.lingerMs);
    return entries;
  }
}
