// Writes to the embedded database until killed, printing each number once it is committed.
import { openPool } from '@/lib/db/pool';

const { pool } = await openPool({ dataDir: process.argv[2]!, onError: console.error });
await pool.query('CREATE TABLE IF NOT EXISTS written (id serial PRIMARY KEY)');
for (;;) {
  const { rows } = await pool.query('INSERT INTO written DEFAULT VALUES RETURNING id');
  console.log(String(rows[0].id));
}
