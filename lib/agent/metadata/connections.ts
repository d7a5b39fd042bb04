import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

import type { MetadataSettings } from '../state/schema';
import { Allowances } from './allowances';
import { answer, type Reply } from './answer';
import type { Callers } from './callers';

const IDLE_MS = 10_000;
/** Ends a request that trickles in, however steadily. */
const LIFETIME_MS = 60_000;

const BUSY: Reply = { status: 503, body: 'Try again shortly.', headers: { 'retry-after': '1' } };

export interface CallerSource {
  /** As last compared with the switch. Good enough to count by. */
  latest(): Callers;
  /** With every change that has been stored, by any process. Rejects if that cannot be known. */
  settled(): Promise<Callers>;
}

interface Connection {
  bridge: string;
  /** Whose allowance it uses. The unknown callers of a bridge share one. */
  guest: string;
  /** Who had the address when it was opened. */
  opener: Promise<string | undefined>;
}

/** Speaks HTTP on the connections that the listeners accept. */
export class Connections {
  readonly allowances = new Allowances();
  private readonly open = new Map<Socket, Connection>();
  private readonly http = createServer(
    { maxHeaderSize: 8192, requireHostHeader: false },
    (request, response) =>
      void this.judge(request)
        .catch(() => BUSY)
        .then((reply) => send(response, reply)),
  ).setTimeout(IDLE_MS);

  constructor(
    private readonly callers: CallerSource,
    private readonly settings: MetadataSettings,
  ) {
    // A client such as nc closes its side after the request. Node would then close ours, before
    // the reply is ready.
    Object.assign(this.http, { httpAllowHalfOpen: true });
  }

  accept(bridge: string, socket: Socket): void {
    const peer = socket.remoteAddress;
    const guest = this.callers.latest().find(bridge, peer)?.identity ?? bridge;
    const release = this.allowances.connect(guest);
    if (!release) return void socket.destroy();

    const opener = this.callers.settled().then(
      (callers) => callers.find(bridge, peer)?.identity,
      () => undefined,
    );
    const deadline = setTimeout(() => socket.destroy(), LIFETIME_MS);
    this.open.set(socket, { bridge, guest, opener });
    socket.once('close', () => {
      clearTimeout(deadline);
      this.open.delete(socket);
      release();
    });
    socket.allowHalfOpen = true;
    this.http.emit('connection', socket);
  }

  close(): void {
    for (const socket of this.open.keys()) socket.destroy();
  }

  private async judge(request: IncomingMessage): Promise<Reply> {
    const connection = this.open.get(request.socket);
    if (!connection || !this.allowances.takeTurn(connection.guest)) return BUSY;
    const opener = await connection.opener;
    const found = (await this.callers.settled()).find(
      connection.bridge,
      request.socket.remoteAddress,
    );
    // The address may have changed hands while the connection was kept alive.
    const caller = found?.identity === opener ? found : undefined;
    return answer(request, { ...this.settings, caller, now: Date.now() });
  }
}

function send(response: ServerResponse, { status, body, headers }: Reply): void {
  response.writeHead(status, {
    'content-type': typeof body === 'string' ? 'text/plain' : 'application/octet-stream',
    'content-length': Buffer.byteLength(body),
    'cache-control': 'no-store',
    ...((status === 403 || status === 503) && { connection: 'close' }),
    ...headers,
  });
  response.end(body);
}
