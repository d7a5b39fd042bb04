import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { type Database, openDatabase } from '@/lib/db/database';
import { packageRoot } from '@/lib/package-root';

import { type Postgres, startPostgres } from '../support/postgres';

// The migrations are written by hand, so nothing else holds them to what the client believes.

const SQL_TYPES = {
  BigInt: 'bigint',
  Boolean: 'boolean',
  Bytes: 'bytea',
  DateTime: 'timestamp(3) with time zone',
  Float: 'double precision',
  Int: 'integer',
  Json: 'jsonb',
  String: 'text',
};

const folder = join(packageRoot(), 'prisma/schema');
const schema = readdirSync(folder)
  .map((file) => readFileSync(join(folder, file), 'utf8'))
  .join('\n');

function blocks(keyword: 'model' | 'enum') {
  const pattern = new RegExp(`^${keyword} (\\w+) \\{$([^]*?)^\\}`, 'gm');
  return [...schema.matchAll(pattern)].map(([, name, body]) => ({
    name,
    sqlName: /@@map\("(\w+)"\)/.exec(body!)?.[1] ?? name,
    lines: body!.match(/(?<=^ +)\w.*/gm)!.map((line) => line.split(/ +/)),
  }));
}

let postgres: Postgres;
let database: Database;

beforeAll(async () => {
  postgres = await startPostgres();
  const databaseUrl = await postgres.createDatabase();
  database = await openDatabase({ databaseUrl, dataDir: '', onError: console.error });
});
afterAll(async () => {
  await database?.close();
  await postgres?.stop();
});

async function described(query: string) {
  const rows = await database.client.$queryRawUnsafe<{ line: string }[]>(query);
  return rows.map(({ line }) => line).sort();
}

test('the migrations make the columns that the models declare', async () => {
  const models = blocks('model');
  const enums = Object.fromEntries(blocks('enum').map(({ name, sqlName }) => [name, sqlName]));
  const declared = models.flatMap(({ sqlName, lines }) =>
    lines.flatMap(([column, type, ...attributes]) => {
      const [, base, mark] = /^(\w+)(.*)$/.exec(type!)!;
      if (models.some(({ name }) => name === base)) return [];
      const suffix = { '': ' NOT NULL', '[]': '[] NOT NULL', '?': '' }[mark!];
      const native = /@db\.(Uuid|Inet)/.exec(attributes.join())?.[1].toLowerCase();
      return `${sqlName}.${column} ${native ?? SQL_TYPES[base!] ?? enums[base!]}${suffix}`;
    }),
  );

  // PostgreSQL calls every column of a view nullable. Ours only join tables whose columns are not.
  const made = await described(`
    SELECT relname || '.' || attname || ' ' || format_type(atttypid, atttypmod)
      || CASE WHEN attnotnull OR relkind = 'v' THEN ' NOT NULL' ELSE '' END AS line
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'v')
      AND attnum > 0 AND NOT attisdropped AND relname <> '_prisma_migrations'`);
  expect(made).toContain('securitygrouprules.port_group_id text');
  expect(made).toEqual(declared.sort());
});

test('the migrations make the enums that the schema declares', async () => {
  const declared = blocks('enum').flatMap(({ sqlName, lines }) =>
    lines.map(([value]) => `${sqlName}.${value}`),
  );
  const made = await described(`
    SELECT typname || '.' || enumlabel AS line FROM pg_enum JOIN pg_type ON pg_type.oid = enumtypid`);
  expect(made).toContain('direction.ingress');
  expect(made).toEqual(declared.sort());
});
