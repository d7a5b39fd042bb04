import type pg from 'pg';

import { version } from '@/package.json';

import { MIGRATE_LOCK, readHistory } from '../migrate';
import { listSequences, listTables, PORTABLE_SETTINGS, quote, type Table } from './catalogue';
import { encode, type Entry, FORMAT, FORMAT_VERSION, type Header, type Row } from './format';

const ROWS_AT_ONCE = 500;

/** The text of a backup, from one snapshot. It holds a connection until it ends or is closed. */
export async function* dump(pool: pg.Pool): AsyncGenerator<string> {
  const client = await pool.connect();
  try {
    // A snapshot does not protect a table from being altered.
    await client.query('SELECT pg_advisory_lock_shared($1)', [MIGRATE_LOCK]);
    await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${PORTABLE_SETTINGS}`);
    yield* encode(contents(client));
  } finally {
    // Discarding the connection ends the transaction and frees the lock.
    client.release(true);
  }
}

async function* contents(client: pg.ClientBase): AsyncGenerator<(Header | Entry)[]> {
  const tables = await listTables(client);
  if (!tables.some(({ name }) => name === 'installation')) {
    throw new Error('The database holds no installation of Portcullis. Check DATABASE_URL.');
  }
  yield [await headerOf(client)];
  for (const table of tables) {
    yield [{ table: table.name, columns: table.columns.map(({ name }) => name) }];
    yield* rowsOf(client, table);
  }
  // Sequences ignore the snapshot. Read last, they are past every number that the rows hold.
  for (const name of await listSequences(client)) {
    const { rows } = await client.query<Entry>(
      `SELECT $1::text AS sequence, last_value::text, is_called FROM ${quote(name)}`,
      [name],
    );
    yield rows;
  }
}

async function headerOf(client: pg.ClientBase): Promise<Header> {
  const { rows } = await client.query<{ id: string }>('SELECT id FROM installation');
  const history = await readHistory(client);
  return {
    format: FORMAT,
    version: FORMAT_VERSION,
    portcullis: version,
    taken_at: new Date().toISOString(),
    installation: rows[0]?.id ?? '',
    migrations: history.flatMap(({ name, checksum, finished }) =>
      finished ? { name, checksum } : [],
    ),
  };
}

async function* rowsOf(client: pg.ClientBase, { name, columns }: Table): AsyncGenerator<Row[]> {
  const values = columns.map((column) => `${quote(column.name)}::text`).join();
  await client.query(
    `DECLARE backup NO SCROLL CURSOR FOR SELECT ${values} FROM ONLY ${quote(name)}`,
  );
  for (;;) {
    const text = `FETCH ${ROWS_AT_ONCE} FROM backup`;
    const { rows } = await client.query<Row>({ text, rowMode: 'array' });
    yield rows;
    if (rows.length < ROWS_AT_ONCE) break;
  }
  await client.query('CLOSE backup');
}
