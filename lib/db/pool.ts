import type { MessagePort } from 'node:worker_threads';
import pg from 'pg';
import {
  type EmbeddedPool,
  type EmbeddedTrouble,
  openBorrowedPool,
  openEmbeddedPool,
} from './embedded/embedded-pool';
import { newSessionName } from './evict';
import { Heartbeat } from './heartbeat';
import { announcePresence } from './presence';

const CONNECT_TIMEOUT_MS = 10_000;
/** By default PostgreSQL keeps a connection that only we have lost, and its locks, for two hours. */
const PROBE_US = 'SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2';
/**
 * Overrules the server's defaults. Prisma writes times without a zone and ignores the zone of those
 * that it reads, the driver reads only ISO dates, and a write must see what it waited for at a lock.
 */
const SESSION_SETTINGS = `SET TimeZone = UTC; SET DateStyle = ISO;
  SET default_transaction_isolation = 'read committed'`;
/** Our statements are short. On a wrong estimate, starting workers or a compiler takes far longer. */
const RUN_PLAINLY = 'SET max_parallel_workers_per_gather = 0; SET jit = off';

export interface PoolOptions {
  /** A PostgreSQL server. Without one, the embedded database in `dataDir` is used. */
  databaseUrl?: string;
  dataDir: string;
  /** In a thread: the port that the server's `lend` gave, in place of `dataDir`. */
  lender?: MessagePort;
  /** Hears of failures that belong to no query, such as a lost idle connection. */
  onError(error: Error): void;
  /** For a command or a thread that works beside the servers. It migrates nothing, and evicts nobody. */
  isAuxiliary?: boolean;
}

export interface OpenPool {
  pool: pg.Pool;
  /** The embedded database has one connection: a query outside an open transaction waits for it. */
  embedded: boolean;
  /** What keeps the embedded database from taking changes. A PostgreSQL server has none. */
  trouble(): EmbeddedTrouble | undefined;
  lend?: EmbeddedPool['lend'];
  close(): Promise<void>;
}

export async function openPool(options: PoolOptions): Promise<OpenPool> {
  const { databaseUrl, dataDir, lender, onError } = options;
  const { pool, trouble, lend, close } = databaseUrl
    ? await openServerPool(databaseUrl, options)
    : lender
      ? openBorrowedPool(lender)
      : await openEmbeddedPool({ dataDir, onError });

  pool.on('error', (error) => {
    if (!pool.ending) onError(error);
  });
  // A client that loses its connection while checked out fails its queries, which is report enough.
  // With no listener it would also crash the process.
  pool.on('connect', (client) => client.on('error', () => {}));

  let closing: Promise<void> | undefined;
  return { pool, embedded: !databaseUrl, trouble, lend, close: () => (closing ??= close()) };
}

async function openServerPool(
  url: string,
  { onError, isAuxiliary }: PoolOptions,
): Promise<Omit<OpenPool, 'embedded'>> {
  await checkConnection({ connectionString: url });
  // Last in the URL, where it overrules a name that the operator gave.
  const name = `application_name=${encodeURIComponent(newSessionName())}`;
  const config = { connectionString: `${url}${url.includes('?') ? '&' : '?'}${name}` };
  const heartbeat = new Heartbeat(config, onError, !isAuxiliary);
  const pool = new pg.Pool({
    ...config,
    stream: heartbeat.newSocket,
    onConnect: (client) =>
      Promise.all([client.query(`${SESSION_SETTINGS}; ${RUN_PLAINLY}`), announcePresence(client)]),
    keepAlive: true,
    pipeline: true,
    // A new connection costs a password exchange, and has no plans yet.
    idleTimeoutMillis: 600_000,
    connectionTimeoutMillis: 30_000,
  });
  pool.on('connect', (client) => void client.query(PROBE_US).catch(() => {}));
  return {
    pool,
    trouble: () => undefined,
    // The heartbeat outlasts the pool, whose end waits for queries that only it can break off.
    close: () => pool.end().finally(() => heartbeat.close()),
  };
}

async function checkConnection(config: { connectionString: string }): Promise<void> {
  const client = createClient(config);
  try {
    await client.connect();
  } catch (error) {
    // Trying several addresses of one host gives an error with a code and no message.
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(
      `Cannot connect to the PostgreSQL database "${client.database}" at ` +
        `${client.host}:${client.port} as "${client.user}": ${message || code}`,
    );
  } finally {
    await client.end();
  }
}

function createClient(config: { connectionString: string }): pg.Client {
  // The parser's own error would quote the URL, password and all.
  const malformed = new Error(
    'DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/DATABASE, ' +
      'with special characters percent-encoded.',
  );
  // A bare / or # in a password would pass for the end of the host, and the rest would be printed.
  if (!/^postgres(ql)?:\/\/(?![^?]*[/#][^?]*@)/.test(config.connectionString)) throw malformed;
  try {
    return new pg.Client({ ...config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  } catch (error) {
    throw error instanceof TypeError || error instanceof URIError ? malformed : error;
  }
}
