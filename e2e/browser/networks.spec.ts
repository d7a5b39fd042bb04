import { expect, expectAccessible, pageAt, test } from './fixtures';
import { cardOf, confirm, firstCellsOf, panelOf, submitPanel, uniqueName } from './locators';

test.beforeEach(({ signInAs }) => signInAs('Storefront member'));

test('a network and its subnets are created, changed and deleted', async ({ page }) => {
  const panel = panelOf(page);
  const subnets = cardOf(page, 'Subnets');

  await page.goto('/networks?panel=new');
  await panel.getByLabel('Name').fill(uniqueName('network'));
  await panel.getByLabel('First subnet').fill('10.77.0.0/24');
  await submitPanel(page, 'Create network');
  await expect(subnets).toContainText('10.77.0.2-10.77.0.254');

  await page.getByRole('link', { name: 'Add subnet' }).click();
  const prefix = panel.getByLabel('Prefix');
  await prefix.fill('10.77.0.128/25');
  await panel.getByRole('button', { name: 'Add subnet' }).click();
  await expect(prefix).toBeFocused();
  await expect(prefix).toHaveAccessibleDescription(/overlaps with another subnet/);
  await expectAccessible(page);
  await prefix.fill('fd00:77::/64');
  await submitPanel(page, 'Add subnet');
  await expect(firstCellsOf(page, 'Subnets')).toHaveText(['10.77.0.0/24', 'fd00:77::/64']);

  await page.getByRole('link', { name: 'Edit 10.77.0.0/24' }).click();
  await panel.getByLabel('Allocation pools').fill('10.77.0.10 - 10.77.0.19');
  await panel.getByLabel('Tags').fill('static');
  await submitPanel(page, 'Save');
  await expect(subnets).toContainText('10.77.0.10-10.77.0.19');
  await expect(subnets).toContainText('static');

  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await panel.getByRole('switch', { name: 'Port security' }).click();
  await expect(panel).toContainText('New interfaces will be unfiltered');
  await submitPanel(page, 'Save');
  await expect(page.getByText('Unfiltered by default')).toBeVisible();

  await confirm(page, 'Delete fd00:77::/64', 'Delete subnet');
  await expect(firstCellsOf(page, 'Subnets')).toHaveCount(1);
  await confirm(page, 'Delete', 'Delete network');
  await expect(page).toHaveURL(pageAt('/networks'));
});

test('a subnet in use names the interfaces in the way', async ({ page }) => {
  await page.goto('/networks?q=10.10.0.11');
  await page.getByRole('link', { name: 'shop', exact: true }).click();
  await expect(cardOf(page, 'Interfaces').getByRole('row', { name: 'db-1' })).toContainText(
    '10.10.0.31',
  );
  await expectAccessible(page);

  const refusal = await confirm(page, 'Delete fd00:10::/64', 'Delete subnet');
  await expect(refusal.getByRole('link', { name: 'web-1' })).toBeVisible();
  await expect(refusal.getByRole('link', { name: 'db-1' })).toBeHidden();
});
