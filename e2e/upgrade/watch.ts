import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { expect } from 'vitest';

import { eventually } from '../support/hosts';
import { GUEST_NAMES, guestOf, type Guests, PATHS } from './site';

const PROGRAM = join(import.meta.dirname, 'watch-paths.py');

/** Probes every path, and holds a connection on each open one, until `stop` gives what went wrong. */
export async function watchPaths(guests: Guests, dir: string) {
  // A shut guest answers no ARP, and the probes must be sent all the same.
  const { addresses, mac } = guestOf('retired');
  await guests.bare.run('ip', 'neigh', 'replace', addresses[0]!, 'lladdr', mac, 'dev', 'eth0');
  const open = PATHS.filter(({ isOpen, protocol }) => isOpen && protocol === 'tcp');
  const held = await Promise.all(
    open.map(({ from, address, port }) => guests[from].connect(address, port)),
  );
  const stop = join(dir, 'stop');
  const plans = GUEST_NAMES.map((guest) => ({
    guest,
    stop,
    ready: join(dir, `ready-${guest}`),
    paths: PATHS.filter(({ from }) => from === guest),
    // A forbidden datagram counts even if no reply gets back. A port that is open to others echoes.
    traps: PATHS.filter(({ to, protocol }) => to === guest && protocol === 'udp')
      .filter(({ port }) => !open.some((path) => path.to === guest && path.port === port))
      .map(({ address, port }) => [address, port]),
  }));
  const runs = Promise.all(
    plans.map((plan) => guests[plan.guest].run('python3', PROGRAM, JSON.stringify(plan))),
  );
  await Promise.race([
    runs,
    eventually(() => expect(plans.filter(({ ready }) => !existsSync(ready))).toEqual([])),
  ]);

  return {
    async stop() {
      await writeFile(stop, '');
      const results = (await runs).map((text) => JSON.parse(text));
      const echoes = await Promise.all(held.map((connection) => connection.echoes()));
      return {
        fewestRounds: Math.min(...results.map(({ rounds }) => rounds)),
        faults: [
          // Both ends can see one forbidden datagram.
          ...new Set(results.flatMap(({ faults }) => faults)),
          ...open.flatMap(({ name }, index) => (echoes[index] ? [] : `cut: ${name}`)),
        ],
      };
    },
  };
}
