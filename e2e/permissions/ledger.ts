import pg from 'pg';

/** The reconciler and the sign-in limiter write these whoever calls. */
const BOOKKEEPING = /outbox|failed_?sign_?ins/i;

/** Reads the database behind the server's back, and so covers tables that are added later. */
export async function openLedger(databaseUrl: string) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const { rows: tables } = await client.query<{ name: string; columns: string[] }>(`
    SELECT table_name AS name, array_agg(column_name::text) AS columns
    FROM information_schema.columns WHERE table_schema = 'public' GROUP BY table_name`);

  const digests = tables
    .filter(({ name }) => !BOOKKEEPING.test(name))
    .map(({ name }) => `SELECT '${name}', sum(hashtext(t::text)) FROM "${name}" t`);
  const owned = tables
    .filter(({ columns }) => columns.includes('id') && columns.includes('project_id'))
    .map(({ name, columns }) => {
      const parent = columns.includes('security_group_id') ? 'security_group_id' : 'id';
      return `SELECT id::text, project_id::text, ${parent}::text FROM "${name}"`;
    });
  const shared = tables
    .filter(({ columns }) => columns.includes('target_project'))
    .map(({ name }) => `SELECT object_id::text FROM "${name}"`);
  const select = async (name: string, text: string, values: string[] = []) =>
    (await client.query({ name, text, values, rowMode: 'array' })).rows;

  return {
    query: async (text: string, values?: unknown[]) => (await client.query(text, values)).rows,

    /** A digest of each table. */
    state: async () => Object.fromEntries(await select('state', digests.join(' UNION ALL '))),

    /** A rule is shared with its group. Counters and other short ids are no secret. */
    async unsharedIds(projectId: string): Promise<string[]> {
      const text = `
        SELECT id FROM (${owned.join(' UNION ALL ')}) AS owned (id, project_id, parent)
        WHERE project_id = $1 AND length(id) >= 32 AND parent NOT IN (${shared.join(' UNION ')})`;
      return (await select('unshared', text, [projectId])).flat();
    },

    close: () => client.end(),
  };
}
