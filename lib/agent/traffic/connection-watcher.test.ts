import { afterEach, expect, test, vi } from 'vitest';

import { ConnectionWatcher } from './connection-watcher';

const [FLOODER, NEIGHBOUR] = [1, 2];
const PORTS = [FLOODER, NEIGHBOUR].map((zone) => ({ id: `port ${zone}`, zone, addresses: [] }));

const entry = (zone, at) => {
  const [from, to] = [`10.${at >> 16}.${(at >> 8) & 255}.${at & 255}`, '10.255.0.1'];
  const ends = `orig=(src=${from},dst=${to},sport=40000,dport=53),reply=(src=${to},dst=${from},sport=53,dport=40000)`;
  return `udp,${ends},id=0,zone=${zone},status=0,timeout=30`;
};

/** Polls every two seconds, while the neighbour opens a connection for each poll. */
async function watch(seconds, flooderEntriesAt) {
  vi.useFakeTimers({ toFake: ['Date'] });
  const sizes = new Map();
  const seen = { listed: 0, ofFlooder: 0, ofNeighbour: 0, missed: new Set() };
  const conntrack = {
    datapath: 'netdev@ovs-netdev',
    size: async () => sizes.get(FLOODER) + sizes.get(NEIGHBOUR),
    sizeOf: async (zone) => sizes.get(zone),
    async *lines(only) {
      for (const [zone, size] of sizes) {
        if ((only ?? zone) !== zone) continue;
        seen.listed += size;
        for (let at = 0; at < size; at++) yield entry(zone, at);
      }
    },
  };
  const watcher = new ConnectionWatcher(conntrack, {
    record: ({ zone }, { isNew }) =>
      (seen[zone === FLOODER ? 'ofFlooder' : 'ofNeighbour'] += isNew),
    miss: (id) => seen.missed.add(id),
  });
  for (let second = 0; second <= seconds; second += 2) {
    sizes.set(FLOODER, flooderEntriesAt(second)).set(NEIGHBOUR, second / 2);
    await watcher.poll(PORTS, false);
    vi.advanceTimersByTime(2000);
  }
  return { ...seen, missed: [...seen.missed] };
}

afterEach(() => void vi.useRealTimers());

test('a flood is not listed, is told as missed, and hides no connection of a neighbour', async () => {
  const seen = await watch(200, (second) => Math.min(second, 30) * 20_000);
  expect(seen).toMatchObject({ ofNeighbour: 100, missed: [`port ${FLOODER}`] });
  expect(seen.listed).toBeLessThan(10_000);
});

test('a burst is listed once, before conntrack forgets it', async () => {
  const seen = await watch(12, (second) => Math.min(second, 4) * 10_000);
  expect(seen).toMatchObject({ ofFlooder: 40_000, ofNeighbour: 6, missed: [] });
  expect(seen.listed).toBeLessThan(41_000);
});
