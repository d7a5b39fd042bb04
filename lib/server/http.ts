import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

import { AGENT_PATHS } from '@/lib/formats/agent-protocol';

import type { Settings } from './settings';

export type RequestListener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface Listening {
  server: Server;
  url: string;
  port: number;
  /** Requests that arrive before this is called wait for it. */
  serve(listener: RequestListener): void;
  /** Lets calls in flight finish, then ends event streams and idle connections. */
  close(): Promise<void>;
}

const SHUTDOWN_GRACE_MS = 10_000;
const NEVER_ENDING = ['/api/v1/events', AGENT_PATHS.stream];

/** Takes the port first, so that a busy one is reported before anything slow has started. */
export async function listen({ host, port }: Pick<Settings, 'host' | 'port'>): Promise<Listening> {
  let serve: Listening['serve'] = () => {};
  const listener = new Promise<RequestListener>((resolve) => (serve = resolve));
  const inFlight = new Set<Promise<unknown>>();

  const server = createServer((request, response) => {
    const done = new Promise((resolve) => response.once('close', resolve));
    if (!NEVER_ENDING.some((path) => request.url?.startsWith(path))) inFlight.add(done);
    void done.then(() => inFlight.delete(done));
    listener.then((handle) => handle(request, response)).catch(() => response.destroy());
  });
  // Longer than clients keep idle connections, so that none is closed just as it is reused.
  server.keepAliveTimeout = 65_000;

  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'it is in use. Choose another with --port.' : message;
    throw new Error(`Cannot listen on ${host} port ${port}: ${cause}`);
  }
  const actual = (server.address() as AddressInfo).port;
  return {
    server,
    port: actual,
    url: `http://${host.includes(':') ? `[${host}]` : host}:${actual}`,
    serve,
    async close() {
      server.close();
      await Promise.race([Promise.all(inFlight), delay(SHUTDOWN_GRACE_MS, null, { ref: false })]);
      server.closeAllConnections();
    },
  };
}
