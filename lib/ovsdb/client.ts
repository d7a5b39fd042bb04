import { EventEmitter } from 'node:events';
import { MAX_DELAY_MS, reconnectDelay } from './backoff';
import type { Timing } from './connection';
import { OvsdbError, toOvsdbError } from './errors';
import { LogPosition } from './log-position';
import type { Operation } from './operation';
import { Operations } from './operations';
import { parseRemotes } from './remote';
import { Replica, type Change } from './replica';
import { Session } from './session';
import type { DatabaseSpec, Row, TableName } from './spec';
import { findFailure, planTransaction } from './transaction';
import { endpointFor, type Endpoint, type TlsOptions } from './transport';

export interface OvsdbOptions<D extends DatabaseSpec> extends Partial<Timing> {
  /** `unix:PATH`, `tcp:HOST:PORT` or `ssl:HOST:PORT`; for a cluster, all members, with commas. */
  readonly remote: string;
  readonly database: string;
  readonly tables: D;
  readonly tls?: TlsOptions;
}

export interface OvsdbEvents<D extends DatabaseSpec> {
  /** The replica was loaded in full. What changed while disconnected is not sent as `update`. */
  ready: [];
  /** A transaction was applied, whole. The server merges several for a client that lags. */
  update: [changes: readonly Change<D>[]];
  /** The client was ready and no longer is. Not emitted by `close`. */
  disconnected: [reason: OvsdbError];
  /** An attempt to become ready failed. Another follows. */
  'connect-failed': [reason: OvsdbError];
}

/** A client of one database, with a live replica. It reconnects by itself until it is closed. */
export class OvsdbClient<const D extends DatabaseSpec> extends EventEmitter<OvsdbEvents<D>> {
  readonly ops: Operations<D>;
  private readonly database: string;
  private readonly endpoints: Endpoint[];
  private readonly timing: Timing;
  private readonly replica: Replica<D>;
  private readonly position = new LogPosition();
  private session: Session<D> | undefined;
  private retry: NodeJS.Timeout | undefined;
  private running = false;
  private attempts = 0;
  private failures = 0;
  private readySince: number | undefined;
  private error: OvsdbError | undefined;

  /** Throws `invalid-options` for a bad remote or unusable TLS files. */
  constructor(options: OvsdbOptions<D>) {
    super();
    const { probeIntervalMs = 2500, requestTimeoutMs = 15_000 } = options;
    this.timing = { probeIntervalMs, requestTimeoutMs };
    this.database = options.database;
    this.endpoints = parseRemotes(options.remote).map((remote) => endpointFor(remote, options.tls));
    this.replica = new Replica(options.tables);
    this.ops = new Operations(options.tables);
  }

  /** Connected (in a cluster, to the leader), with the replica loaded. */
  get ready(): boolean {
    return this.readySince !== undefined;
  }

  /** Why the last connection or attempt ended. Cleared on becoming ready. */
  get lastError(): OvsdbError | undefined {
    return this.error;
  }

  start(): void {
    if (this.running) return;
    this.running = true;
    this.connect();
  }

  close(): void {
    this.running = false;
    clearTimeout(this.retry);
    this.session?.connection.close(new OvsdbError('connection-lost', 'The client was closed'));
  }

  /** A live view of the rows by UUID. While not `ready`, it holds the last state seen. */
  table<Name extends TableName<D>>(name: Name): ReadonlyMap<string, Row<D[Name]>> {
    return this.replica.table(name);
  }

  /**
   * Commits all the operations or none, or rejects with `outcomeUnknown` set. On success the
   * replica already shows the result: a standalone server or a leader applies a transaction and
   * flushes our monitor before it replies.
   */
  async transact(operations: readonly Operation[]): Promise<void> {
    const steps = planTransaction(operations);
    if (!this.session || !this.ready) {
      const reason = this.error ? `: ${this.error.message}` : '';
      throw new OvsdbError('not-connected', `Not connected to ${this.database}${reason}`, {
        cause: this.error,
      });
    }
    const params = [this.database, ...steps.map(({ wire }) => wire)];
    const failure = await this.session.connection.request('transact', params, (results) =>
      findFailure(steps, results),
    );
    if (failure) throw failure;
  }

  private connect(): void {
    this.session = new Session({
      endpoint: this.endpoints[this.attempts++ % this.endpoints.length]!,
      timing: this.timing,
      database: this.database,
      replica: this.replica,
      position: this.position,
      loaded: () => {
        this.readySince = performance.now();
        this.error = undefined;
        this.announce(() => this.emit('ready'));
      },
      updated: (changes) => {
        if (changes.length > 0) this.announce(() => this.emit('update', changes));
      },
      closed: (reason) => this.onClosed(reason),
    });
  }

  /** A listener that threw has missed a change, so start over and give it a new `ready`. */
  private announce(emit: () => void): void {
    try {
      emit();
    } catch (error) {
      this.session?.connection.close(toOvsdbError(error, 'listener-failed', 'A listener threw'));
    }
  }

  private onClosed(reason: OvsdbError): void {
    const { readySince } = this;
    this.readySince = undefined;
    this.session = undefined;
    if (!this.running) return;

    // A connection that ends as soon as it is ready must not reset the backoff.
    if (readySince !== undefined && performance.now() - readySince > MAX_DELAY_MS) {
      this.failures = 0;
    }
    const delay = reconnectDelay(this.failures++, this.endpoints.length, Math.random());
    this.retry = setTimeout(() => this.connect(), delay);
    this.error = reason;
    this.emit(readySince === undefined ? 'connect-failed' : 'disconnected', reason);
  }
}
