import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { trafficBatch } from '@/lib/formats/traffic-protocol';
import { containsAddress, storedPrefix } from '@/lib/policy/prefix';
import { TCP, UDP } from '@/lib/policy/protocol';
import { sumOf } from '@/lib/policy/sum-of';

import { BatchQueue } from './batch-queue';
import { PortTally } from './port-tally';
import { readFirstPacket } from './read-frame';
import type { Sighting } from './types';

const sighting = (peer: number, place: number, more: Partial<Sighting> = {}): Sighting => ({
  direction: 'ingress',
  protocol: TCP,
  remote: { family: 4, value: BigInt(peer) },
  place,
  isDropped: true,
  isAnswered: false,
  isNew: true,
  ...more,
});

function recordsOf(count: number, make: (index: number) => Sighting, tally = new PortTally()) {
  for (let index = 0; index < count; index++) tally.add(make(index), 1);
  return tally.take();
}

describe("an interface's tally", () => {
  test('makes one record of a scan of every port', () => {
    expect(recordsOf(65_535, (index) => sighting(1, index + 1))).toMatchObject([
      { shape: 'scan', places: [1, 65_535], connections: 65_535 },
    ]);
  });

  test('makes one record of a flood from a million sources, and still lists what is in use', () => {
    const tally = new PortTally();
    expect(recordsOf(1_000_000, (index) => sighting(0x0b000000 + index, 443), tally)).toMatchObject(
      [{ shape: 'many_peers', remote: '11.0.0.0/12', connections: 1_000_000 }],
    );
    expect(
      recordsOf(1, () => sighting(7, 443, { isDropped: false, isAnswered: true }), tally),
    ).toMatchObject([{ shape: 'single' }]);
  });

  test('counts every connection once, in a record that holds it', () => {
    const sightings = fc.array(
      fc
        .tuple(fc.nat(60), fc.nat(60), fc.boolean(), fc.constantFrom(TCP, UDP))
        .map(([peer, place, isDropped, protocol]) =>
          sighting(peer % (place % 2 ? 2 : 61), place % (peer % 3 ? 61 : 2), {
            isDropped,
            protocol,
          }),
        ),
      { maxLength: 1500, size: 'max' },
    );
    fc.assert(
      fc.property(sightings, (all) => {
        const records = recordsOf(all.length, (index) => all[index]).map((record) => ({
          ...record,
          prefix: storedPrefix(record.remote),
        }));
        expect(sumOf(records, ({ connections }) => connections)).toBe(all.length);
        const isHeld = ({ remote, place, isDropped, protocol }: Sighting) =>
          records.some(
            ({ places: [first, last], ...record }) =>
              record.isDropped === isDropped &&
              (record.protocol ?? protocol) === protocol &&
              first <= place &&
              place <= last &&
              containsAddress(record.prefix, remote),
          );
        expect(all.filter((each) => !isHeld(each))).toEqual([]);
      }),
      { numRuns: 15 },
    );
  });
});

test('through a long outage the queue stays bounded, and counts what it gave up', () => {
  const [record] = recordsOf(1, () => sighting(1, 22));
  const queue = new BatchQueue();
  for (let minute = 0; minute < 60; minute++) {
    queue.add(minute, minute + 1, [{ id: 'port', sees: 'all', records: Array(5000).fill(record) }]);
  }

  const found = { kept: 0, lost: 0 };
  for (let batch = queue.first; batch; batch = queue.first) {
    const [{ records = [], lost = 0 }] = trafficBatch.parse({ ...batch, sentAt: 0 }).ports;
    found.kept += records.length;
    found.lost += lost;
    queue.remove(batch);
  }
  expect(found).toEqual({ kept: 100_000, lost: 200_000 });
});

test('no frame that a guest can send makes the reader throw', () => {
  const starts = ['0800', '080045', '86dd', '81000001080045', '86dd6000000000000000'];
  fc.assert(
    fc.property(
      fc.constantFrom(...starts),
      fc.uint8Array({ maxLength: 80, size: 'max' }),
      (start, rest) => {
        const packet = readFirstPacket(
          Buffer.concat([Buffer.alloc(12), Buffer.from(start, 'hex'), rest]),
        );
        expect(packet?.place ?? 0).toBeLessThanOrEqual(65_535);
      },
    ),
    { numRuns: 3000 },
  );
});
