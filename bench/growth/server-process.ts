// A server in a process of its own, so that one installation's heap never slows another's.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';

import { PASSWORD } from '@/e2e/support/client';
import { bootstrapAdmin } from '@/lib/identity/bootstrap';
import type { Settings } from '@/lib/model/settings';
import type { Subject } from '@/lib/model/subject';
import { dispatch } from '@/lib/server/dispatch';
import { listen } from '@/lib/server/http';
import { type StartedRuntime, startRuntime } from '@/lib/server/start-runtime';

import { type PageName, PAGES } from './pages';
import { type Samples, seedInstallation, type Shape } from './seed';

const PATIENCE_MS = 300_000;
const POLL_MS = 20;

let runtime: StartedRuntime;
let http: Awaited<ReturnType<typeof listen>>;
let samples: Samples;

function heapMiB(): number {
  assert(globalThis.gc, 'needs --expose-gc');
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

async function untilApplied(subject: Subject): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  for (;;) {
    const { state, reason } = await runtime.enforcement.settle(subject, POLL_MS);
    if (state !== 'pending') return assert.equal(state, 'applied', reason);
    await setTimeout(POLL_MS, undefined, { signal });
  }
}

const commands = {
  async seed(settings: Settings, shape: Shape): Promise<Samples> {
    const seeding = await startRuntime({ ...settings, ovn: undefined });
    await bootstrapAdmin(seeding, PASSWORD);
    samples = await seedInstallation(seeding, shape).finally(seeding.close);
    return samples;
  },

  /** Gives the server's URL once the northbound database holds all that it should. */
  async start(settings: Settings): Promise<string> {
    http = await listen(settings);
    runtime = await startRuntime(settings);
    http.serve(dispatch(runtime, async (_, response) => void response.writeHead(404).end()));
    await untilApplied({ kind: 'interface', id: samples.interfaceId });
    return http.url;
  },

  async stop(): Promise<void> {
    await http.close();
    await runtime.close();
  },

  readPage: (name: PageName): Promise<void> => PAGES[name](runtime, samples),
  heapMiB: async (): Promise<number> => heapMiB(),
};

export type Commands = typeof commands;

// A failure ends the process, which its parent reports.
process.on('message', async ([name, ...args]: [keyof Commands, ...never[]]) => {
  const command: (...args: never[]) => Promise<unknown> = commands[name];
  process.send?.({ result: await command(...args) });
});
process.on('disconnect', () => process.exit());
