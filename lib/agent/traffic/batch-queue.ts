import { randomUUID } from 'node:crypto';

import {
  type PortTraffic,
  RECORDS_IN_BATCH,
  type TrafficBatch,
} from '@/lib/formats/traffic-protocol';

export type QueuedBatch = Omit<TrafficBatch, 'sentAt'>;

/** About 200 bytes each. */
const MOST_RECORDS = 100_000;
/** Every batch names each watched interface. */
const MOST_PORTS = 200_000;

/** Holds batches until the server has them. When it is full the oldest records give way, and are counted as lost. */
export class BatchQueue {
  private readonly run = randomUUID();
  private readonly batches: QueuedBatch[] = [];
  private sequence = 0;
  private readonly held = { records: 0, ports: 0 };

  get first(): QueuedBatch | undefined {
    return this.batches[0];
  }

  add(from: number, to: number, ports: readonly PortTraffic[]): void {
    for (const part of split(ports)) {
      const batch = { run: this.run, sequence: ++this.sequence, from, to, ports: part };
      this.batches.push(batch);
      this.count(batch, 1);
    }
    // The server takes a missing number for a time in which nothing was watched.
    while (this.held.ports > MOST_PORTS && this.first) this.remove(this.first);
    for (const batch of this.batches) {
      if (this.held.records <= MOST_RECORDS) break;
      this.count(batch, -1);
      batch.ports = batch.ports.map(withoutRecords(batch.from));
      this.count(batch, 1);
    }
  }

  remove(batch: QueuedBatch): void {
    if (this.first === batch) this.count(this.batches.shift() as QueuedBatch, -1);
  }

  private count({ ports }: QueuedBatch, step: 1 | -1): void {
    this.held.ports += step * ports.length;
    for (const { records = [] } of ports) this.held.records += step * records.length;
  }
}

function withoutRecords(from: number): (port: PortTraffic) => PortTraffic {
  return ({ records, ...port }) => {
    if (!records) return port;
    const lost = records.reduce((sum, { connections }) => sum + connections, port.lost ?? 0);
    // A record of connections that only went on has no count to give.
    return { ...port, lost, ...(lost === 0 && { missedSince: port.missedSince ?? from }) };
  };
}

/** Each part names every port, and has its share of the records. */
function split(ports: readonly PortTraffic[]): PortTraffic[][] {
  const parts: PortTraffic[][] = [];
  const left = ports.map(({ records = [] }) => [...records]);
  do {
    let room = RECORDS_IN_BATCH;
    const isFirst = parts.length === 0;
    const share = (
      { id, sees, version, wasMonitored, lost, missedSince }: PortTraffic,
      at: number,
    ): PortTraffic => {
      const records = left[at]?.splice(0, room) ?? [];
      room -= records.length;
      return {
        id,
        sees,
        ...(records.length > 0 && { version, wasMonitored, records }),
        ...(isFirst && { lost, missedSince }),
      };
    };
    parts.push(ports.map(share));
  } while (left.some(({ length }) => length > 0));
  return parts;
}
