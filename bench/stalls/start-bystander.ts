import { fork } from 'node:child_process';
import { once } from 'node:events';

import type { Client } from '@/e2e/support/client';

import type { Latencies } from './bystander';

export interface Bystander {
  /** Those since the last call. */
  collect(): Promise<Latencies>;
  stop(): Promise<unknown>;
}

export async function startBystander(admin: Client): Promise<Bystander> {
  const { token } = await admin.addAccount();
  const bystander = fork(new URL('bystander.ts', import.meta.url), {
    env: { ...process.env, BYSTANDER_URL: admin.url, BYSTANDER_TOKEN: token },
    execArgv: ['--import', 'tsx'],
  });
  const exited = once(bystander, 'exit');
  const collect = async (): Promise<Latencies> => {
    bystander.send('report');
    const failed = exited.then(() => Promise.reject(new Error("The bystander's call failed.")));
    return (await Promise.race([once(bystander, 'message'), failed]))[0];
  };

  return { collect, stop: () => (bystander.kill(), exited) };
}
