import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

import { expect } from 'vitest';

import type { Guest, Lab } from '@/lib/lab';

const PROGRAM = join(import.meta.dirname, 'streams.py');

interface End {
  guest: Guest;
}

interface StreamOptions {
  protocol?: 'tcp' | 'udp';
  /** The default is any free ephemeral port. */
  sourcePort?: number;
}

/** Connections on which a client asks once, and from then on only the server speaks. They end with the lab. */
export function openStreams(lab: Lab) {
  const programs = new Map<Guest, ReturnType<typeof startProgram>>();
  const served = new Set<string>();
  const counters = new Map<string, () => Promise<number>>();
  const tell = async ({ guest }: End, ...command: unknown[]) => {
    if (!programs.has(guest)) programs.set(guest, startProgram(guest));
    return (await programs.get(guest)!)(command);
  };

  async function counts() {
    const all: Record<string, number> = {};
    for (const [name, count] of counters) all[name] = await count();
    return all;
  }

  return {
    /** Returns once the server's first bytes have arrived. */
    async open(
      name: string,
      [client, server]: [End, End],
      [address, port]: [string, number],
      { protocol = 'udp', sourcePort = 0 }: StreamOptions = {},
    ) {
      const key = `${server.guest.name} ${protocol} ${port}`;
      if (!served.has(key)) await tell(server, 'serve', protocol, port);
      served.add(key);
      // The first packet to a neighbour can be lost, and there is to be no second.
      await client.guest.probe([{ protocol: 'icmp', address }]);
      const index = await tell(client, 'dial', protocol, address, port, sourcePort);
      counters.set(name, async () => (await tell(client, 'count'))[index]);
      await expect.poll(counters.get(name)!, { message: name }).toBeGreaterThan(0);
    },

    /** The streams that carry anything while `clock`, one that must not be cut, brings 25 datagrams. */
    async carrying(clock: string) {
      const tick = async (count: number) => {
        const start = await counters.get(clock)!();
        await expect.poll(counters.get(clock)!, { message: clock }).toBeGreaterThan(start + count);
      };
      // The datapath's cache follows a change of flows only after a moment.
      for (const each of lab.hypervisors) await each.appctl('revalidator/purge');
      await tick(5);
      const before = await counts();
      for (const guest of programs.keys()) await tell({ guest }, 'push');
      await tick(25);
      const after = await counts();
      return Object.keys(after).filter((name) => after[name] > before[name]);
    },
  };
}

async function startProgram(guest: Guest) {
  const child = await guest.spawn('python3', '-I', PROGRAM);
  const errors = text(child.stderr);
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (command: unknown[]) => {
    child.stdin.write(`${JSON.stringify(command)}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error(`The streams of ${guest.name} have ended. ${await errors}`);
    return JSON.parse(value);
  };
}
