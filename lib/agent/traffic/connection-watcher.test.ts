import { afterEach, expect, test, vi } from 'vitest';

import { ConnectionWatcher } from './connection-watcher';

const UNWATCHED = 999;

const entry = (zone, at) => {
  const [from, to] = [`10.${at >> 16}.${(at >> 8) & 255}.${at & 255}`, '10.255.0.1'];
  const ends = `orig=(src=${from},dst=${to},sport=40000,dport=53),reply=(src=${to},dst=${from},sport=53,dport=40000)`;
  return `udp,${ends},id=0,zone=${zone},status=0,timeout=30`;
};

/** Polls every two seconds. `entriesAt` gives each zone's size by the second, and every zone starts empty. */
async function watch(seconds, entriesAt) {
  vi.useFakeTimers({ toFake: ['Date'] });
  const zones = Object.keys(entriesAt).map(Number);
  const ports = zones
    .filter((zone) => zone !== UNWATCHED)
    .map((zone) => ({ id: String(zone), zone, addresses: [] }));
  let second = 0;
  const sizeOf = (zone) => second && entriesAt[zone](second);
  const seen = { listed: 0, counts: 0, connections: {}, missed: new Set() };
  const conntrack = {
    datapath: 'netdev@ovs-netdev',
    size: async () => zones.reduce((sum, zone) => sum + sizeOf(zone), 0),
    sizeOf: async (zone) => ++seen.counts && sizeOf(zone),
    async *lines(only) {
      for (const zone of only ? [only] : zones) {
        seen.listed += sizeOf(zone);
        for (let at = 0; at < sizeOf(zone); at++) yield entry(zone, at);
      }
    },
  };
  const watcher = new ConnectionWatcher(conntrack, {
    record: ({ id }, { isNew }) => (seen.connections[id] = (seen.connections[id] ?? 0) + isNew),
    miss: (id) => seen.missed.add(id),
  });
  for (; second <= seconds; second += 2) {
    await watcher.poll(ports, false);
    vi.advanceTimersByTime(2000);
  }
  return { ...seen, missed: [...seen.missed] };
}

const flood = (second) => Math.min(second, 30) * 20_000;
const trickle = (second) => second / 2;

afterEach(() => void vi.useRealTimers());

test('a flood is not listed, is told as missed, and hides no connection of a neighbour', async () => {
  const seen = await watch(200, { 1: flood, 2: trickle });
  expect([seen.connections, seen.missed]).toEqual([{ 2: 100 }, ['1']]);
  expect(seen.listed).toBeLessThan(10_000);
  expect(seen.counts).toBeLessThan(6);
});

test('nor of a neighbour that is busy itself', async () => {
  const seen = await watch(60, { 1: flood, 2: () => 6000 });
  expect([seen.connections, seen.missed]).toEqual([{ 2: 6000 }, ['1']]);
});

test('a full zone that nobody watches is looked for once', async () => {
  const quiet = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [at + 1, () => 1]));
  const seen = await watch(120, { ...quiet, [UNWATCHED]: () => 500_000 });
  expect([seen.counts, seen.missed]).toEqual([100, []]);
  expect(Object.keys(seen.connections)).toHaveLength(100);
});

test('a burst is listed once, before conntrack forgets it', async () => {
  const seen = await watch(12, { 1: (second) => Math.min(second, 4) * 10_000, 2: trickle });
  expect([seen.connections, seen.missed]).toEqual([{ 1: 40_000, 2: 6 }, []]);
  expect(seen.listed).toBeLessThan(41_000);
});
