import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readlink, stat } from 'node:fs/promises';
import { createServer, Server, type Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

import { formatListener, type Listener } from '@/lib/formats/metadata-listener';
import { helperProgram } from '@/lib/helper-programs';

const HELPER_TIMEOUT_MS = 30_000;

/** One listener's socket. Its address or its namespace may come late, or be made anew. */
export class ListeningSocket {
  private current: { server: Server; namespace: number | undefined } | undefined;
  private lastSaid: string | undefined;

  constructor(
    private readonly listener: Listener,
    private readonly accept: (socket: Socket) => void,
    private readonly say: (message: string) => void,
  ) {}

  /** Listens unless it already does. Never rejects: the guards matter more. */
  async ensure(): Promise<void> {
    const { listener } = this;
    try {
      const namespace = listener.namespace ? (await stat(listener.namespace)).ino : undefined;
      if (this.current && this.current.namespace === namespace) return;
      if (this.current) this.report('its namespace was made anew');
      this.close();
      const server = await (listener.namespace ? listenThere(listener) : listenHere(listener));
      server.on('connection', this.accept).on('error', ({ message }) => this.report(message));
      this.current = { server, namespace };
      this.report('listening');
    } catch (error) {
      this.close();
      this.report(`cannot listen, and will keep trying: ${(error as Error).message}`);
    }
  }

  close(): void {
    this.current?.server.close();
    this.current = undefined;
  }

  private report(state: string): void {
    if (state !== this.lastSaid) this.say(`Metadata on ${formatListener(this.listener)}: ${state}`);
    this.lastSaid = state;
  }
}

async function listenHere({ address, port }: Listener): Promise<Server> {
  const server = createServer().listen({ host: address, port });
  await once(server, 'listening');
  return server;
}

/** Node cannot change its namespace, but a socket keeps the one that it was made in. */
async function listenThere({ address, port, namespace = '' }: Listener): Promise<Server> {
  const program = [process.execPath, await helperProgram('metadata-socket'), address, String(port)];
  const options = [...(await ownerOptions(namespace)), `--net=${namespace}`];
  const child = spawn('nsenter', [...options, '--', ...program], {
    // The agent's own environment may hold the host's token.
    env: { NODE_ENV: process.env.NODE_ENV, PATH: process.env.PATH },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    timeout: HELPER_TIMEOUT_MS,
  });
  const errors = text(child.stderr as Readable);
  const [, server] = await Promise.race([once(child, 'message'), once(child, 'close')]);
  if (server instanceof Server) return server;
  throw new Error((await errors).trim() || 'its helper process ended');
}

/** An unprivileged process's network namespace is entered through its user namespace. */
async function ownerOptions(namespace: string): Promise<string[]> {
  // A container's namespace is often named by a link in /run/netns.
  const paths = [namespace, await readlink(namespace).catch(() => '')];
  const ofProcess = paths.find((path) => /^\/proc\/\d+\/ns\/net$/.test(path));
  if (!ofProcess) return [];
  const owner = ofProcess.replace(/net$/, 'user');
  const [theirs, ours] = await Promise.all([stat(owner), stat('/proc/self/ns/user')]);
  return theirs.ino === ours.ino ? [] : [`--user=${owner}`, '--preserve-credentials'];
}
