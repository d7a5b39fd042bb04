import { Connection, type Handled, type Timing } from './connection';
import { ZERO_UUID } from './datum';
import { OvsdbError, toOvsdbError } from './errors';
import type { LogPosition } from './log-position';
import { Pieces } from './pieces';
import { Replica, type Change, type TableUpdates } from './replica';
import { checkSchema, type Schema } from './schema';
import type { DatabaseSpec } from './spec';
import type { Endpoint } from './transport';

/** Every ovsdb-server describes its databases in this one; see ovsdb-server(5). */
const SERVER_DATABASE = '_Server';
const SERVER_TABLES = {
  Database: {
    name: 'string',
    model: 'string',
    connected: 'boolean',
    leader: 'boolean',
    cid: 'optional-uuid',
    index: 'optional-integer',
  },
} as const;

export interface SessionOptions<D extends DatabaseSpec> {
  readonly endpoint: Endpoint;
  readonly timing: Timing;
  readonly database: string;
  readonly replica: Replica<D>;
  readonly position: LogPosition;
  loaded(): void;
  updated(changes: Change<D>[]): void;
  closed(reason: OvsdbError): void;
}

/** Fills a replica from one server and keeps it current, for as long as that server is fit. */
export class Session<D extends DatabaseSpec> {
  readonly connection: Connection;
  private readonly server = new Replica(SERVER_TABLES);
  private readonly monitors = new Map<unknown, (updates: TableUpdates) => Handled>();

  constructor(private readonly options: SessionOptions<D>) {
    this.connection = new Connection(options.endpoint, options.timing, {
      notified: (method, [monitorId, , updates]) =>
        method === 'update3' ? this.monitors.get(monitorId)?.(updates as TableUpdates) : undefined,
      closed: options.closed,
    });
    this.open().catch((error: unknown) => {
      this.connection.close(toOvsdbError(error, 'protocol-error', options.endpoint.name));
    });
  }

  // We never send set_db_change_aware, so the server hangs up when the schema is converted, and
  // the next session checks the new one.
  private async open(): Promise<void> {
    const { database, replica, loaded, updated } = this.options;
    const checkServer = (): void => this.checkServer();
    await this.monitor(SERVER_DATABASE, this.server, checkServer, checkServer);
    const schema = await this.connection.request('get_schema', [database], (result) => {
      checkSchema(replica.spec, result as Schema);
      return { tables: (result as Schema).tables };
    });
    await this.monitor(database, replica, loaded, updated, schema);
  }

  private monitor<S extends DatabaseSpec>(
    database: string,
    replica: Replica<S>,
    loaded: () => void,
    updated: (changes: Change<S>[]) => void,
    schema?: Pick<Schema, 'tables'>,
  ): Promise<void> {
    const monitorId = this.monitors.size;
    this.monitors.set(monitorId, (updates) =>
      this.decode(replica, updates, (decoded) => updated(decoded.apply(updates))),
    );
    const exists = (table: string, column: string): boolean =>
      !schema || schema.tables[table]?.columns[column] !== undefined;
    const requests = Object.fromEntries(
      Object.entries(replica.spec).map(([table, columns]) => [
        table,
        [{ columns: Object.keys(columns).filter((column) => exists(table, column)) }],
      ]),
    );
    // No transaction has the zero id, so the reply holds every row.
    const params = [database, monitorId, requests, ZERO_UUID];
    const accept = (result: unknown): Handled => {
      const [, , rows] = result as [found: boolean, lastId: string, rows: TableUpdates];
      return this.decode(replica, rows, (decoded) => {
        decoded.load(rows);
        loaded();
      });
    };
    // The server is silent while it gathers them, and nobody relies on the replica meanwhile.
    const options = { mayTakeLong: database !== SERVER_DATABASE };
    return this.connection.request('monitor_cond_since', params, accept, options);
  }

  /** However long the decoding takes, the replica changes in one step, and its listeners hear in it. */
  private decode<S extends DatabaseSpec>(
    replica: Replica<S>,
    updates: TableUpdates,
    use: (decoded: Pick<Replica<S>, 'load' | 'apply'>) => void,
  ): Handled {
    if (!Object.values(updates).some((rows) => rows instanceof Pieces)) return use(replica);
    return replica.prepare(updates).then((prepared) => {
      if (!this.connection.isClosed) use(prepared);
    });
  }

  /** A follower or a member cut off from its cluster serves stale rows without saying so. */
  private checkServer(): void {
    const { database, endpoint, position } = this.options;
    const served = [...this.server.table('Database').values()];
    const status = served.find(({ name }) => name === database);
    if (!status) {
      const names = served.map(({ name }) => name).sort();
      throw new OvsdbError(
        'unknown-database',
        `${endpoint.name} has no database ${database}; it serves ${names.join(', ')}`,
      );
    }
    if (!status.connected) {
      throw new OvsdbError(
        'not-leader',
        `${endpoint.name} is cut off from its ${database} cluster`,
      );
    }
    if (status.model === 'clustered' && !status.leader) {
      throw new OvsdbError(
        'not-leader',
        `${endpoint.name} is not the leader of ${database}; the remote must list every member`,
      );
    }
    const seen = position.advance(status.cid, status.index);
    if (seen !== undefined) {
      throw new OvsdbError(
        'stale-member',
        `${endpoint.name} has an older ${database} than was seen before (index ${status.index}, after ${seen}); ` +
          'if the cluster was put back on purpose, restart this server',
      );
    }
  }
}
