import pg from 'pg';

export interface Table {
  name: string;
  /** Those that are stored: a generated column is worked out again. */
  columns: { name: string; type: string }[];
}

export const quote = pg.escapeIdentifier;

/** Makes values print and parse alike everywhere, and lifts limits meant for requests. */
export const PORTABLE_SETTINGS = `
  SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL TimeZone = UTC;
  SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; SET LOCAL row_security = off;
  SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0`;

const OUR_SCHEMA = '(SELECT oid FROM pg_namespace WHERE nspname = current_schema())';

const ofNoExtension = (oid: string): string =>
  `NOT EXISTS (SELECT FROM pg_depend AS owned WHERE owned.objid = ${oid} AND owned.deptype = 'e')`;

/** Every table but the list of migrations, which a restore writes for itself. */
export async function listTables(client: pg.ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT relname AS name, json_agg(
      json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum
    ) AS columns
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relnamespace = ${OUR_SCHEMA} AND relkind = 'r' AND relname <> '_prisma_migrations'
      AND attnum > 0 AND NOT attisdropped AND attgenerated = '' AND ${ofNoExtension('c.oid')}
    GROUP BY relname ORDER BY relname`);
  return rows;
}

export async function listSequences(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(`
    SELECT relname AS name FROM pg_class c
    WHERE relnamespace = ${OUR_SCHEMA} AND relkind = 'S' AND ${ofNoExtension('c.oid')}
    ORDER BY relname`);
  return rows.map(({ name }) => name);
}

/** One by one, since the schema itself may belong to someone else. */
export async function dropEverything(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ type: string; identity: string }>(`
    SELECT type, identity FROM pg_depend d, pg_identify_object(classid, objid, 0)
    WHERE refclassid = 'pg_namespace'::regclass AND refobjid = ${OUR_SCHEMA}
      AND classid IN ('pg_class'::regclass, 'pg_type'::regclass, 'pg_proc'::regclass)
      AND ${ofNoExtension('d.objid')}`);
  for (const { type, identity } of rows) {
    await client.query(`DROP ${type} IF EXISTS ${identity} CASCADE`);
  }
}

/**
 * Lets rows go in, in any order and with no side effect, as an owner may without being a superuser.
 * Gives the way back, which checks every reference.
 */
export async function suspendChecks(
  client: pg.ClientBase,
  tables: readonly Table[],
): Promise<() => Promise<void>> {
  const { rows: keys } = await client.query<{ owner: string; name: string; definition: string }>(`
    SELECT conrelid::regclass::text AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
    FROM pg_constraint WHERE contype = 'f' AND connamespace = ${OUR_SCHEMA} ORDER BY oid`);
  const triggers = (verb: string): string[] =>
    tables.map(({ name }) => `ALTER TABLE ${quote(name)} ${verb} TRIGGER USER`);
  const drops = keys.map(
    ({ owner, name }) => `ALTER TABLE ${owner} DROP CONSTRAINT ${quote(name)}`,
  );
  const adds = keys.map(
    ({ owner, name, definition }) =>
      `ALTER TABLE ${owner} ADD CONSTRAINT ${quote(name)} ${definition}`,
  );
  await client.query([...drops, ...triggers('DISABLE')].join(';'));
  return async () => void (await client.query([...adds, ...triggers('ENABLE')].join(';')));
}
