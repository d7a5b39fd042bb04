import { startCli } from '../support/cli';
import { Client, ingress, type Json, range } from '../support/client';
import { startPostgres } from '../support/postgres';
import { expect, expectAccessible, signInWithPassword, test } from './fixtures';
import { expectNoSidewaysScroll } from './policy-steps';

test('the palette and the overview ask who can reach a port', async ({ page, signInAs }) => {
  await signInAs('Storefront reader');
  await page.getByRole('searchbox', { name: 'Who can reach a port?' }).fill('postgres');
  await page.keyboard.press('Enter');
  const sources = page.getByRole('region', { name: 'Sources' }).getByRole('listitem');
  await expect(sources).toHaveText([/group app.*TCP 5432.*db-1.*data-stores/]);
  await expectAccessible(page);

  await page.keyboard.press('Control+k');
  await page.getByRole('dialog').getByRole('combobox').fill('22');
  await page.getByRole('option', { name: 'Who can reach 22?' }).click();
  await expect(page.getByRole('textbox', { name: 'Ports' })).toHaveValue('22');
  await page.getByLabel('From address').fill('198.51.100');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('From address')).toHaveAccessibleDescription(/not an address/);
  await page.keyboard.press('End');
  await page.keyboard.type('.7\n');

  await page.getByRole('link', { name: 'By interface' }).click();
  const interfaces = page.getByRole('region', { name: 'Interfaces' }).getByRole('listitem');
  await expect(interfaces).toHaveText([/^bastion.*TCP 22.*address group offices/]);
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
});

test('a cell of the matrix opens from the keyboard, with both sides', async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront reader');
  await page.goto('/reachability?q=app,database,managed');
  const cell = (name: string) => page.getByRole('gridcell', { name });
  await expect(cell('Internet to database: closed')).toBeVisible();
  await expect(cell('Internet to managed: for some, TCP 80, 443')).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'IPv6' }).focus();
  for (const key of ['Tab', 'ArrowDown', 'End', 'ArrowLeft', 'Enter'])
    await page.keyboard.press(key);
  const panel = page.getByRole('dialog', { name: 'app to database' });
  await expect(panel.getByRole('definition')).toContainText('5432, 6379');
  await page.keyboard.press('Escape');
  await expect(cell('app to database')).toBeFocused();

  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
  await cell('app to database').click();
  await page.waitForURL(/from=/);
  await page.reload();
  await expect(panel.getByRole('region', { name: 'Leaving app' })).toContainText('all traffic');
  await expect(panel.getByRole('region', { name: 'Entering database' })).toContainText(
    'In managed',
  );
  await expectAccessible(page);
});

test('the matrix holds 100 groups on a phone', async ({ page }) => {
  const postgres = await startPostgres();
  const server = await startCli(['serve'], {
    DATABASE_URL: await postgres.createMigratedDatabase(),
  });
  try {
    const admin = await Client.signIn(server.url, 'admin', 'admin');
    await admin.ok('PUT', `/v2.0/quotas/${admin.projectId}`, { quota: { security_group: 200 } });
    const createAll = async (path: string, items: object[]): Promise<Json[]> => {
      const key = path.replaceAll('-', '_');
      return (await admin.ok('POST', `/v2.0/${path}`, { [key]: items }))[key];
    };
    const names = Array.from({ length: 100 }, (_, index) => ({ name: `tier-${100 + index}` }));
    const ids = (await createAll('security-groups', names)).map(({ id }) => id);
    const { id: network_id } = await admin.createNetwork('10.0.0.0/24');
    await createAll(
      'ports',
      ids.map((id) => ({ network_id, security_groups: [id] })),
    );
    await createAll(
      'security-group-rules',
      ids
        .slice(1)
        .map((id, index) => ingress(id, { ...range(8000 + index), remote_group_id: ids[index] })),
    );

    await page.setViewportSize({ width: 390, height: 844 });
    await signInWithPassword(page, server.url, 'admin');
    await page.goto(`${server.url}/reachability`);
    await expectNoSidewaysScroll(page);
    await page.locator('[aria-label="tier-198 to tier-199: TCP 8098"]').click();
    await expect(page.locator('[role=dialog]')).toContainText('Allow TCP 8098 from group tier-198');
    await page.keyboard.press('Escape');
    await expect(page.locator('[role=dialog]')).toBeHidden();
    await page.keyboard.press('Home');
    await expect(page.locator('[aria-label^="tier-198 to Internet"]')).toBeInViewport();
    await expect(page.locator('tbody th', { hasText: 'tier-198' })).toBeInViewport();
  } finally {
    await server.stop();
    await postgres.stop();
  }
});
