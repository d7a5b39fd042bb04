import path from 'node:path';

import { expect } from 'vitest';

import type { Guest } from '@/lib/lab';

import type { Client, Json } from '../support/client';

type Call = [protocol: string, address: string, first: number, last: number, rounds: number];

/** The userspace datapath can take a reused source port for the connection that had it before. */
const sourcesUsed = new WeakMap<Guest, number>();

/** Gives how many of the TCP and UDP calls were answered. */
export async function call(guest: Guest, calls: Call[], pace = { rate: 250, patience: 3 }) {
  const skip = sourcesUsed.get(guest) ?? 0;
  sourcesUsed.set(
    guest,
    calls.reduce((sum, [, , first, last, rounds]) => sum + (last - first + 1) * rounds, skip),
  );
  const program = path.join(import.meta.dirname, 'caller.py');
  return Number(
    await guest.run('python3', '-I', program, JSON.stringify({ calls, skip, ...pace })),
  );
}

export function trafficOf(
  client: Client,
  filters: Record<string, string | number> = {},
): Promise<Json> {
  return client.ok(
    'GET',
    `/api/v1/traffic?${new URLSearchParams(filters as Record<string, string>)}`,
  );
}

export const connectionsIn = (rows: Json[]) => rows.reduce((sum, row) => sum + row.connections, 0);

export const lostIn = (gaps: Json[]) => gaps.reduce((sum, gap) => sum + (gap.count ?? 0), 0);

export async function isWatched(client: Client, interface_id: string) {
  const since = new Date().toISOString();
  return (await trafficOf(client, { interface_id, since })).gaps.length === 0;
}

export const untilWatched = (client: Client, id: string) =>
  expect.poll(() => isWatched(client, id)).toBe(true);
