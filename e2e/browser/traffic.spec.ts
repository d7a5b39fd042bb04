import { readFile } from 'node:fs/promises';

import { expect, expectAccessible, test } from './fixtures';

test("the demo's guests talk by themselves, and the page filters and exports what they said", async ({
  page,
  signInAs,
}) => {
  const table = page.getByRole('table', { name: 'Connections' });
  await signInAs('Storefront reader');
  await page.getByRole('link', { name: 'Traffic', exact: true }).click();
  await expect(page.getByRole('list', { name: 'Who talks to whom' })).toContainText(
    /Dropped managed \+ web to database \+ managed: .*TCP 6379/,
    { timeout: 60_000 },
  );
  await expect(table).toContainText('TCP 8080');
  await expect(table).not.toContainText('10.20.0.');
  await expectAccessible(page);

  await page.getByLabel('Verdict').selectOption('Dropped');
  await expect(table).not.toContainText('Allowed');
  await page.getByLabel('Port').fill('redis');
  await expect(table.locator('tbody tr')).toHaveText([/Dropped.*web-2.*db-1.*TCP 6379/]);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export CSV' }).click(),
  ]);
  expect((await readFile(await download.path(), 'utf8')).trimEnd().split('\n')).toEqual([
    expect.stringContaining('interface_id'),
    expect.stringContaining('db-1,ingress,tcp,10.10.0.12,6379'),
  ]);

  await page.getByLabel('Peer address').fill('10.10.0.300');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    'must be an address or a prefix',
  );
});
