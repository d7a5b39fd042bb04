import { type RunningCli, startCli } from '../support/cli';
import { type Postgres, startPostgres } from '../support/postgres';
import { expect, expectAccessible, signInWithPassword, test } from './fixtures';

let postgres: Postgres;
let server: RunningCli;

test.use({ baseURL: ({}, provide) => provide(server?.url) });

test.beforeAll(async () => {
  postgres = await startPostgres();
  server = await startCli(['serve'], { DATABASE_URL: await postgres.createMigratedDatabase() });
});

test.afterAll(async () => {
  await server?.stop();
  await postgres?.stop();
});

/** The log's warnings and errors, other than the line that each request gets. */
function complaints() {
  const lines = server.output().match(/^\{.*\}$/gm) ?? [];
  return lines
    .map((line) => JSON.parse(line))
    .filter(({ level, msg }) => level !== 'info' && msg !== 'request');
}

test('pages and the log say that the database is away, and that it is back', async ({ page }) => {
  await signInWithPassword(page, server.url, 'admin');
  await page.goto('/networks');
  const heading = page.getByRole('heading', { level: 1 });
  await expect(heading).toHaveText('Networks');

  await postgres.crash();
  const banner = page.getByRole('status', { name: 'Backend health' });
  await expect(banner).toContainText('The database cannot be reached', { timeout: 30_000 });
  await page.reload();
  await expect(heading).toHaveText('The database cannot be reached');
  await expect(page.getByRole('main')).toContainText('The switches keep the rules they have.');
  await expectAccessible(page);

  await postgres.recover();
  await expect(heading).toHaveText('Networks');
  await expect.poll(complaints).toMatchObject([
    { msg: expect.stringMatching(/^The database cannot be reached/), reason: expect.any(String) },
    { msg: 'The database can be reached again', seconds: expect.any(Number) },
  ]);
});
