import { startCli, temporaryFolder } from '@/e2e/support/cli';
import { startPostgres } from '@/e2e/support/postgres';

/** The built server with no OVN, on a PostgreSQL that commits durably. */
export async function withDurableServer<T>(
  work: (running: { url: string; pid: number }) => Promise<T>,
): Promise<T> {
  const [postgres, folder] = await Promise.all([
    startPostgres({ durable: true }),
    temporaryFolder(),
  ]);
  try {
    const DATABASE_URL = await postgres.createDatabase();
    const running = await startCli(['serve', '--data', folder.dir], { DATABASE_URL });
    return await work(running).finally(running.stop);
  } finally {
    await Promise.all([postgres.stop(), folder.remove()]);
  }
}
