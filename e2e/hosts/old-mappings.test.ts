import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';

import { readMigrations } from '@/lib/db/migrate';

import { startPostgres } from '../support/postgres';

test("an upgrade closes an operator's mappings, and not an adoption's", async () => {
  const postgres = await startPostgres();
  const client = new pg.Client(await postgres.createDatabase());
  await client.connect();
  onTestFinished(() => client.end().then(() => postgres.stop()));
  const migrations = await readMigrations();
  const at = migrations.findIndex(({ name }) => name === '0018_closed_bridges');

  for (const { sql } of migrations.slice(0, at)) await client.query(sql);
  await client.query(`
    INSERT INTO projects (id, name) VALUES ('shop', 'shop');
    INSERT INTO hosts (id, name) VALUES ('host', 'compute-1');
    INSERT INTO networks (id, project_id, mtu, description) VALUES
      ('own', 'shop', 1500, ''), ('adopted', 'shop', 1500, 'Stands for a bridge that Portcullis did not make');
    INSERT INTO bridge_mappings VALUES ('host', 'own', 'br-own'), ('host', 'adopted', 'br-old')`);
  for (const { sql } of migrations.slice(at)) await client.query(sql);

  const { rows } = await client.query('SELECT bridge FROM bridge_mappings WHERE is_closed');
  expect(rows).toEqual([{ bridge: 'br-own' }]);
});
