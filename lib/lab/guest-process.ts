import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { helperProgram } from '@/lib/helper-programs';
import type { GuestOperations, GuestReply, GuestRequest } from './guest-protocol';
import type { Sandbox } from './sandbox';

export interface GuestProcess {
  call<Name extends keyof GuestOperations>(
    operation: Name,
    ...args: Parameters<GuestOperations[Name]>
  ): Promise<Awaited<ReturnType<GuestOperations[Name]>>>;
  stop(): Promise<void>;
}

/** Starts the guest program in a network namespace of its own, which lasts as long as it does. */
export async function startGuestProcess(sandbox: Sandbox, name: string): Promise<GuestProcess> {
  const program = await helperProgram('lab-guest');
  const child = sandbox.spawn('unshare', '--net', process.execPath, '--v8-pool-size=1', program);
  const waiting = new Map<number, (reply: Omit<GuestReply, 'id'>) => void>();
  let lastId = 0;
  let ending: string | undefined;

  createInterface(child.stdout).on('line', (line) => {
    const reply = JSON.parse(line) as GuestReply;
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  // A write fails only when the guest has ended, which is reported below with its cause.
  child.stdin.on('error', () => {});
  const ended = Promise.all([text(child.stderr), once(child, 'close')])
    .then(([errors]) => errors, String)
    .then((cause) => {
      ending = `it has stopped. ${cause}`.trim();
      for (const settle of waiting.values()) settle({ error: ending });
    });

  return {
    async call(operation, ...args) {
      const id = ++lastId;
      const { result, error } = await new Promise<Omit<GuestReply, 'id'>>((resolve) => {
        if (ending) return resolve({ error: ending });
        waiting.set(id, resolve);
        child.stdin.write(`${JSON.stringify({ id, operation, args } satisfies GuestRequest)}\n`);
      });
      if (error !== undefined) throw new Error(`Guest ${name}: ${error}`);
      return result as never;
    },
    async stop() {
      child.stdin.end();
      await ended;
    },
  };
}
