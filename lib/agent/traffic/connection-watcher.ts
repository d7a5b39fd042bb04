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
/** About 40 bytes each, and twice that during a dump.  A larger zone is not listed by itself. */
const ENTRIES_REMEMBERED = 400_000;

/** Finds allowed connections by listing one datapath's conntrack entries, which outlast even short ones. */
export class ConnectionWatcher {
  private readers = new Map<number, ZoneReader>();
  private lastDump = { endedAt: -Infinity, entries: 0 };
  private quietDueAt = 0;
  /** The entries that the last count found in no watched zone. */
  private unwatched = 0;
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
    // Whole lists would come too seldom for anyone's short connections.
    const isByZone = size !== undefined && pause > this.pace.lingerMs;
    if (!isByZone && Date.now() >= this.lastDump.endedAt + pause) {
      const entries = await this.read(this.readers);
      this.lastDump = { endedAt: Date.now(), entries };
      this.unwatched = entries - this.watchedEntries;
    } else if (size && pause > LONG_PAUSE_MS && Date.now() >= this.quietDueAt) {
      await this.findCrowded(size);
      await this.readQuiet();
      if (isByZone) await this.readCrowded();
    }
  }

  private get watchedEntries(): number {
    return sumOf([...this.readers.values()], ({ size }) => size);
  }

  private get crowded(): ZoneReader[] {
    return [...this.readers.values()].filter(({ size }) => size >= CROWDED_ENTRIES);
  }

  /** Each count walks the whole table, so once a zone is crowded, growth is taken for its own. */
  private async findCrowded(size: number): Promise<void> {
    const unexplained = (): number => size - this.watchedEntries - this.unwatched;
    this.unwatched += Math.min(0, unexplained());
    if (this.crowded.length > 0) return;
    for (const reader of this.readers.values()) {
      if (unexplained() < CROWDED_ENTRIES) return;
      reader.counted(await this.conntrack.sizeOf(reader.port.zone), Date.now());
    }
    this.unwatched += unexplained();
  }

  /** So that a guest that fills the table does not hide its neighbours. */
  private async readQuiet(): Promise<void> {
    let pause = 0;
    for (const [zone, reader] of this.readers) {
      if (reader.size >= CROWDED_ENTRIES) continue;
      const entries = await this.read(new Map([[zone, reader]]), zone);
      pause += PAUSE_MS_PER_DUMP + Math.min(entries, CROWDED_ENTRIES) * this.pace.pauseMsPerEntry;
    }
    this.quietDueAt = Date.now() + pause;
  }

  /** They share the time evenly, so each waits by its own size and not by the largest's. */
  private async readCrowded(): Promise<void> {
    const { crowded, pace } = this;
    for (const reader of crowded) {
      const { zone } = reader.port;
      const isDue = (since = -Infinity): boolean =>
        Date.now() >= since + reader.size * pace.pauseMsPerEntry * crowded.length;
      if (isDue(reader.sizedAt)) {
        reader.counted(await this.conntrack.sizeOf(zone), Date.now());
        const fits = reader.size <= ENTRIES_REMEMBERED;
        if (fits && isDue(reader.readAt)) await this.read(new Map([[zone, reader]]), zone);
      }
      reader.tellIfMissed(Date.now(), pace.lingerMs);
    }
  }

  /** Gives the number of entries listed, whoever's they are. */
  private async read(readers: ReadonlyMap<number, ZoneReader>, only?: number): Promise<number> {
    const room = Math.max(CROWDED_ENTRIES, ENTRIES_REMEMBERED / (this.crowded.length + 3));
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
