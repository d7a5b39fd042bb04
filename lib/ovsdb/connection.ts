import type { Socket } from 'node:net';
import { fromServer, OvsdbError, toOvsdbError, type WireError } from './errors';
import { Framer } from './framer';
import { Sender } from './sender';
import { type Endpoint, tlsRefusal } from './transport';

export interface Timing {
  /** After this much silence the server is sent an echo; after as much again it is given up. */
  readonly probeIntervalMs: number;
  /** A cluster without quorum answers echoes but never a write, so requests need their own limit. */
  readonly requestTimeoutMs: number;
}

/** Given a promise, the connection keeps later messages until it resolves. */
export type Handled = void | Promise<void>;

export interface ConnectionHandlers {
  notified(method: string, params: unknown[]): Handled;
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
  /** How many probes may go unanswered while the server works on it. */
  grace: number;
  resolve(result: unknown): Handled;
  reject(error: OvsdbError): void;
}

/** So many bytes of rows take a few milliseconds to decode. No schema is as long. */
const PIECE_BYTES = 128 * 1024;
/** ovsdb-server answers nobody while it runs a transaction, which takes about 0.4 s for so much. */
const BYTES_PER_PROBE = 4 * 2 ** 20;

/** One JSON-RPC 1.0 conversation (RFC 7047 section 4) on one socket. It never reconnects. */
export class Connection {
  private readonly socket: Socket;
  private readonly framer = new Framer(undefined, PIECE_BYTES);
  private readonly sender: Sender;
  private readonly inbox: Message[] = [];
  private isHandling = false;
  private readonly pending = new Map<unknown, PendingRequest>();
  private readonly silence: NodeJS.Timeout;
  private nextId = 0;
  private established = false;
  private unansweredProbes = 0;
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
    this.sender = new Sender(this.socket, (id, length) => this.sentPiece(id, length));
    this.silence = setTimeout(() => this.probe(), timing.probeIntervalMs);
  }

  get isClosed(): boolean {
    return this.closeReason !== undefined;
  }

  /**
   * `accept` runs before the next message is read, which code after an `await` would not: a
   * monitor's first update can arrive in the same read as its initial rows. `mayTakeLong` leaves
   * a silent server to the request's own limit.
   */
  request<T>(
    method: string,
    params: unknown[],
    accept: (result: unknown) => T | Promise<T>,
    { mayTakeLong = false } = {},
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.closeReason) return reject(this.closeReason);
      const id = this.nextId++;
      this.sender.send({ id, method, params });
      this.pending.set(id, {
        method,
        timer: setTimeout(() => this.timeOut(method), this.timing.requestTimeoutMs),
        grace: mayTakeLong ? Infinity : 0,
        resolve(result) {
          const accepted = accept(result);
          return accepted instanceof Promise ? accepted.then(resolve) : resolve(accepted);
        },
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

  /** The server is reading, and a request's time counts from its end. */
  private sentPiece(id: unknown, length: number): void {
    const request = this.pending.get(id);
    if (!request) return;
    request.grace += length / BYTES_PER_PROBE;
    request.timer.refresh();
    this.hear();
  }

  private hear(): void {
    this.unansweredProbes = 0;
    this.silence.refresh();
  }

  private receive(chunk: Buffer): void {
    this.hear();
    try {
      for (const message of this.framer.push(chunk) as Message[]) {
        // An echo never waits in the inbox, or the server would take us for dead.
        if (message.method !== 'echo') this.inbox.push(message);
        else this.sender.send({ id: message.id, result: message.params ?? [], error: null });
      }
      this.readInbox();
    } catch (error) {
      this.refuse(error);
    }
  }

  private readInbox(): void {
    while (this.inbox.length > 0 && !this.isHandling && !this.closeReason) {
      const handled = this.dispatch(this.inbox.shift()!);
      if (!handled) continue;
      this.isHandling = true;
      handled
        .then(() => {
          this.isHandling = false;
          this.readInbox();
        })
        .catch((error: unknown) => this.refuse(error));
    }
  }

  private dispatch({ id, method, params = [], result, error }: Message): Handled {
    if (method !== undefined) return this.handlers.notified(method, params);

    const request = this.pending.get(id);
    if (!request) return; // The answer to a probe.
    clearTimeout(request.timer);
    const handled =
      error == null
        ? request.resolve(result)
        : request.reject(fromServer(error, `Request ${request.method}`));
    // Last, so that a request whose `accept` fails is rejected with the others.
    const forget = (): void => void this.pending.delete(id);
    return handled ? handled.then(forget) : forget();
  }

  private refuse(error: unknown): void {
    this.close(toOvsdbError(error, 'protocol-error', `Bad message from ${this.endpoint.name}`));
  }

  private probe(): void {
    const grace = Math.max(0, ...[...this.pending.values()].map((request) => request.grace));
    const unanswered = this.unansweredProbes++;
    if (unanswered <= grace) {
      this.sender.send({ id: 'probe', method: 'echo', params: [] });
      this.silence.refresh();
      return;
    }
    // If this process was the one that stalled, the answer is waiting: read the socket first.
    setImmediate(() => {
      const silentMs = (unanswered + 1) * this.timing.probeIntervalMs;
      if (this.unansweredProbes > 0) this.lose(`no answer for ${silentMs} ms`);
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
