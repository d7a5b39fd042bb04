import { setTimeout as delay } from 'node:timers/promises';

import type { Database } from '@/lib/db/database';
import type { EmbeddedTrouble } from '@/lib/db/embedded/embedded-pool';

const PATIENCE_MS = 3000;

type Readiness = 'ready' | 'database_unreachable' | 'database_upgraded';

/** Whether a running server should be sent requests. OVN has no say: changes wait for it in the database. */
export class ReadinessCheck {
  private asking: Promise<Readiness> | undefined;

  /** Call once the database is migrated. */
  static async start(database: Database): Promise<ReadinessCheck> {
    return new ReadinessCheck(database, await newestMigration(database));
  }

  private constructor(
    private readonly database: Database,
    private readonly migration: string | undefined,
  ) {}

  /** Only the embedded database is this process's own trouble. */
  health(): 'ok' | EmbeddedTrouble {
    return this.database.trouble() ?? 'ok';
  }

  async check(): Promise<Readiness> {
    // Probes share a query, so that they do not pile up behind a database that hangs.
    this.asking ??= this.ask().finally(() => (this.asking = undefined));
    // The embedded database has one session, so silence means only that a long write holds it.
    const ifSilent: Readiness = this.database.embedded ? 'ready' : 'database_unreachable';
    return Promise.race([this.asking, delay(PATIENCE_MS, ifSilent, { ref: false })]);
  }

  private ask(): Promise<Readiness> {
    return newestMigration(this.database).then(
      (newest) => (newest === this.migration ? 'ready' : 'database_upgraded'),
      () => 'database_unreachable',
    );
  }
}

async function newestMigration({ pool }: Database): Promise<string | undefined> {
  const { rows } = await pool.query<{ name: string }>(
    'SELECT max(migration_name) AS name FROM _prisma_migrations WHERE rolled_back_at IS NULL',
  );
  return rows[0]?.name;
}
