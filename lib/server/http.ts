import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

import { AGENT_PATHS } from '@/lib/formats/agent-protocol';
import type { Settings } from '@/lib/model/settings';

export type RequestListener = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface Listening {
  server: Server;
  url: string;
  port: number;
  /** Requests that arrive before this is called wait for it. */
  serve(listener: RequestListener): void;
  /** Turns unready, lets calls in flight finish, then ends event streams and idle connections. */
  close(): Promise<void>;
}

type ListenSettings = Pick<Settings, 'host' | 'port' | 'shutdownDelaySeconds'>;
type Phase = 'starting' | 'serving' | 'stopping';

const SHUTDOWN_GRACE_MS = 30_000;
const READY_PATH = /^\/readyz\/?(\?|$)/;
const NEVER_ENDING = ['/api/v1/events', AGENT_PATHS.stream];

/** Takes the port first, so that a busy one is reported before anything slow has started. */
export async function listen(settings: ListenSettings): Promise<Listening> {
  const { host, port, shutdownDelaySeconds = 0 } = settings;
  let serve: Listening['serve'] = () => {};
  const listener = new Promise<RequestListener>((resolve) => (serve = resolve));
  let phase: Phase = 'starting';
  const inFlight = new Set<Promise<unknown>>();

  const server = createServer((request, response) => {
    // Otherwise one busy connection could bring new work for ever.
    if (phase === 'stopping') response.setHeader('connection', 'close');
    if (phase !== 'serving' && READY_PATH.test(request.url ?? '')) return notReady(response, phase);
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
    serve(handle) {
      phase = 'serving';
      serve(handle);
    },
    async close() {
      phase = 'stopping';
      await delay(shutdownDelaySeconds * 1000);
      server.close();
      await Promise.race([drain(inFlight), delay(SHUTDOWN_GRACE_MS, null, { ref: false })]);
      server.closeAllConnections();
    },
  };
}

/** A connection that is already open can bring another request meanwhile. */
async function drain(inFlight: ReadonlySet<Promise<unknown>>): Promise<void> {
  while (inFlight.size > 0) await Promise.all(inFlight);
}

function notReady(response: ServerResponse, status: Phase): void {
  response.writeHead(503, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify({ status }));
}
