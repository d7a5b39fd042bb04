import { hash } from 'node:crypto';

import type { Database } from '@/lib/db/database';
import type { TrafficBatch } from '@/lib/formats/traffic-protocol';
import { diskFull } from '@/lib/model/outage';

import { Lane, type OnStored, type Watching } from './lane';

/** One can judge while PostgreSQL stores the other's. They meet only in the database, as two servers do. */
const LANES = 2;

/** Takes the agents' batches. */
export class TrafficRecorder {
  private readonly lanes: Lane[];

  constructor(
    private readonly database: Database,
    watching: Watching,
    onStored: OnStored,
  ) {
    const length = database.embedded ? 1 : LANES;
    this.lanes = Array.from({ length }, () => new Lane(database, watching, onStored));
  }

  /** Resolves once the batch is stored, now or before. A host keeps to one lane, so its batches keep their order. */
  async take(hostId: string, batch: TrafficBatch): Promise<void> {
    if (this.database.trouble() === 'disk_full') throw diskFull();
    const at = hash('sha256', hostId, 'buffer').readUInt8() % this.lanes.length;
    await (this.lanes[at] as Lane).take(hostId, batch);
  }

  async close(): Promise<void> {
    await Promise.all(this.lanes.map((lane) => lane.close()));
  }
}
