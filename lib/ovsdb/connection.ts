import type { Socket } from 'node:net';
import { fromServer, OvsdbError, toOvsdbError, type WireError } from './errors';
import { Framer } from './framer';
import { type Endpoint, tlsRefusal } from './transport';

export interface Timing {
  /** After this much silence the server is sent an echo; after as much again it is given up. */
  readonly probeIntervalMs: number;
  /** A cluster without quorum answers echoes but never a write, so requests need their own limit. */
  readonly requestTimeoutMs: number;
}

export interface ConnectionHandlers {
  notified(method: string, params: unknown[]): void;
  /** Called once, before the requests in flight are rejected. */
  closed(reason: OvsdbError): void;
}

interface Message {
  readonly id?: unknown;
  readonly method?: string;
  readonly params?: unknown[];
  readonly result?: unknown;
  readonly error?: WireError | null;
}

interface PendingRequest {
  readonly method: string;
  readonly timer: NodeJS.Timeout;
  resolve(result: unknown): void;
  reject(error: OvsdbError): void;
}

/** One JSON-RPC 1.0 conversation (RFC 7047 section 4) on one socket. It never reconnects. */
export class Connection {
  private readonly socket: Socket;
  private readonly framer = new Framer();
  private readonly pending = new Map<unknown, PendingRequest>();
  private readonly silence: NodeJS.Timeout;
  private nextId = 0;
  private established = false;
  private probing = false;
  private closeReason: OvsdbError | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly timing: Timing,
    private readonly handlers: ConnectionHandlers,
  ) {
    this.socket = endpoint
      .dial()
      .on(endpoint.openEvent, () => (this.established = true))
      .on('data', (chunk: Buffer) => this.receive(chunk))
      .on('error', (error) => this.lose(tlsRefusal(this.socket, error) ?? error))
      .on('close', () => this.lose('the server closed the connection'));
    this.silence = setTimeout(() => this.probe(), timing.probeIntervalMs);
  }

  /**
   * `accept` runs before the next message is read, which code after an `await` would not: a
   * monitor's first update can arrive in the same read as its initial rows.
   */
  request<T>(method: string, params: unknown[], accept: (result: unknown) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.closeReason) return reject(this.closeReason);
      const id = this.nextId++;
      this.send({ id, method, params });
      this.pending.set(id, {
        method,
        timer: setTimeout(() => this.timeOut(method), this.timing.requestTimeoutMs),
        resolve: (result) => resolve(accept(result)),
        reject,
      });
    });
  }

  close(reason: OvsdbError): void {
    if (this.closeReason) return;
    this.closeReason = reason;
    clearTimeout(this.silence);
    this.socket.destroy();
    try {
      this.handlers.closed(reason);
    } finally {
      this.rejectPending(reason);
    }
  }

  private rejectPending(reason: OvsdbError): void {
    for (const { timer, reject } of this.pending.values()) {
      clearTimeout(timer);
      reject(
        new OvsdbError(
          reason.code === 'timeout' ? 'timeout' : 'connection-lost',
          `${reason.message}; the outcome of the request is unknown`,
          { outcomeUnknown: true, cause: reason },
        ),
      );
    }
    this.pending.clear();
  }

  private send(message: Message): void {
    this.socket.write(JSON.stringify(message));
  }

  private receive(chunk: Buffer): void {
    this.probing = false;
    this.silence.refresh();
    try {
      for (const message of this.framer.push(chunk)) {
        if (!this.closeReason) this.dispatch(message as Message);
      }
    } catch (error) {
      this.close(toOvsdbError(error, 'protocol-error', `Bad message from ${this.endpoint.name}`));
    }
  }

  private dispatch({ id, method, params = [], result, error }: Message): void {
    if (method === 'echo') return this.send({ id, result: params, error: null });
    if (method !== undefined) return this.handlers.notified(method, params);

    const request = this.pending.get(id);
    if (!request) return; // The answer to a probe.
    if (error == null) request.resolve(result);
    else request.reject(fromServer(error, `Request ${request.method}`));
    // Last, so that a request whose `accept` throws is rejected with the others.
    clearTimeout(request.timer);
    this.pending.delete(id);
  }

  private probe(): void {
    if (!this.probing) {
      this.probing = true;
      this.send({ id: 'probe', method: 'echo', params: [] });
      this.silence.refresh();
      return;
    }
    // If this process was the one that stalled, the answer is waiting: read the socket first.
    setImmediate(() => {
      if (this.probing) this.lose(`no answer for ${2 * this.timing.probeIntervalMs} ms`);
    });
  }

  private timeOut(method: string): void {
    const { requestTimeoutMs } = this.timing;
    const message = `${this.endpoint.name} did not answer ${method} within ${requestTimeoutMs} ms`;
    this.close(new OvsdbError('timeout', message));
  }

  private lose(cause: unknown): void {
    const { name } = this.endpoint;
    this.close(
      this.established
        ? toOvsdbError(cause, 'connection-lost', `Lost the connection to ${name}`)
        : toOvsdbError(cause, 'connection-failed', `Cannot connect to ${name}`),
    );
  }
}
