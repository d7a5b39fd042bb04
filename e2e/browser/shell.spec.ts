import { startCli, temporaryFolder } from '../support/cli';
import { Client } from '../support/client';
import { addEmbeddedDatabase } from '../support/prepared';
import { expect, expectAccessible, signInWithPassword, test } from './fixtures';
import { cardOf, openDialog, panelOf, submitPanel } from './locators';

test('the palette finds a port and an address', async ({ page, signInAs }) => {
  await signInAs('Storefront reader');
  const palette = await openDialog(page, 'Search');
  await palette.getByRole('combobox').fill('9005');
  await expect(palette.getByRole('option', { name: /^app-services/ })).toBeVisible();
  await expect(palette.getByRole('option', { name: /^app Allow TCP/ })).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(palette).toBeHidden();

  await page.keyboard.press('Control+k');
  await palette.getByRole('combobox').fill('203.0.113.70');
  await palette.getByRole('option', { name: /^offices/ }).click();
  await expect(page.getByRole('heading', { name: 'offices' })).toBeVisible();
});

for (const route of ['status', 'events']) {
  test(`nothing reads as enforced while ${route} cannot be fetched`, async ({ page, signInAs }) => {
    await signInAs('Storefront reader');
    await page.route(`**/api/v1/${route}*`, (request) => request.abort());
    await page.goto('/port-groups?q=data-stores');
    const row = page.getByRole('row', { name: 'data-stores' });
    const banner = page.getByRole('status', { name: 'Backend health' });
    await expect(row).toContainText('Unknown');
    await expect(banner).toContainText('Live status is lost');

    await page.unrouteAll();
    await expect(row).toContainText('Enforced');
    await expect(banner).toBeEmpty();
  });
}

test('the pages fit a phone', async ({ page, signInAs }) => {
  await signInAs('Storefront reader');
  await page.setViewportSize({ width: 390, height: 760 });
  for (const [list, object] of [
    ['Port groups', 'app-services'],
    ['Networks', 'shop'],
  ] as const) {
    await (await openDialog(page, 'Menu')).getByRole('link', { name: list }).click();
    await expect(page.getByRole('button', { name: /^New / })).toBeDisabled();
    await page.getByRole('link', { name: object, exact: true }).click();
    await expect(cardOf(page, 'Details')).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
  await expectAccessible(page);
});

test('a server without a switch says so, and keeps two tabs’ projects apart', async ({
  page,
  context,
}) => {
  const folder = await temporaryFolder();
  const server = await startCli(['serve', '--data', await addEmbeddedDatabase(folder.dir)]);
  try {
    const admin = await Client.signIn(server.url, 'admin', 'admin');
    await admin.ok('POST', '/v3/projects', { project: { name: 'second' } });
    const { project } = await admin.ok('POST', '/v3/projects', { project: { name: 'gone' } });
    await signInWithPassword(page, server.url, 'admin');
    const banner = page.getByRole('status', { name: 'Backend health' });
    await expect(banner).toContainText('Nothing is enforced');

    await page.getByRole('button', { name: 'Project admin' }).click();
    const gone = page.getByRole('menuitemradio', { name: 'gone' });
    await expect(gone).toBeVisible();
    await admin.ok('DELETE', `/v3/projects/${project.id}`);
    await gone.click();
    await expect(page.getByText('You no longer have a role in gone')).toBeVisible();

    await page.goto(`${server.url}/port-groups?panel=new`);
    await panelOf(page).getByLabel('Name').fill('begun-in-admin');

    const otherTab = await context.newPage();
    await otherTab.goto(`${server.url}/port-groups?panel=new`);
    await panelOf(otherTab).getByRole('button', { name: 'Cancel' }).click();
    await otherTab.getByRole('button', { name: 'Project admin' }).click();
    await otherTab.getByRole('menuitemradio', { name: 'second' }).click();
    await expect(otherTab.getByRole('button', { name: 'Project second' })).toBeVisible();
    await otherTab.close();

    await submitPanel(page, 'Create port group');
    await expect(page.getByRole('button', { name: 'Status: No switch' })).toBeVisible();
    expect(await admin.list('port_group')).toMatchObject([{ project_id: admin.projectId }]);

    await page.getByRole('link', { name: 'Add ports' }).click();
    await panelOf(page).getByLabel('Ports').fill('8080');
    await server.stop();
    await panelOf(page).getByRole('button', { name: 'Add ports' }).click();
    await expect(panelOf(page)).toContainText('The server did not answer');
    await expect(panelOf(page).getByLabel('Ports')).toHaveValue('8080');
  } finally {
    await server.stop();
    await folder.remove();
  }
});
