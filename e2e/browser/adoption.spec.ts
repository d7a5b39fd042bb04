import { expect, expectAccessible, test } from './fixtures';
import { acceptWarnings, cardOf, openDialog, panelOf, submitPanel } from './locators';

test('ports that a script made are adopted, shown and released', async ({ page, signInAs }) => {
  const row = (name: string) => page.getByRole('row').filter({ hasText: name });
  const panel = panelOf(page);
  await signInAs('Operator');
  await page.getByRole('link', { name: 'Adoption' }).click();
  await expect(row('wiki')).toContainText('52:54:00:0f:00:11 10.40.0.11');
  for (const name of ['wiki', 'printer', 'test-bench']) {
    await page.getByRole('checkbox', { name }).click();
    await expect(page.getByRole('checkbox', { name })).toBeChecked();
  }
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Adopt 3 selected' }).click();
  await panel.getByLabel('Project').selectOption('storefront');
  await panel.getByRole('checkbox', { name: 'managed' }).check();
  await panel.getByRole('radio', { name: 'Enforce' }).check();
  const addresses = panel.getByLabel('Addresses of test-bench');
  await addresses.fill('52:54:00:0f:00:14 10.40.0.300');
  await addresses.press('Enter');
  await expect(addresses).toHaveAccessibleDescription(/not a MAC or an IP address/);
  await addresses.fill('52:54:00:0f:00:14 10.40.0.14');
  const impact = panel.getByRole('region', { name: 'Impact' });
  await expect(impact).toContainText('Closes');
  await expect(impact).toContainText('connection tracking for all of its ports');
  await expect(impact).toContainText('priority 2000, drop) could overrule ours');
  await expect(panel.getByRole('list', { name: 'Foreign ACLs' })).toContainText('tcp.dst == 9100');
  await expectAccessible(page);
  await submitPanel(page, 'Adopt 3 ports');

  await expect(row('wiki').getByRole('button', { name: 'Status: Enforced' })).toBeVisible();
  await expect(row('printer').getByRole('button', { name: 'Status: Failed' })).toBeVisible();
  await page.getByRole('link', { name: 'printer' }).click();
  await expect(cardOf(page, 'Adopted port')).toContainText('Could overrule ours');
  await expectAccessible(page);
  // The operator's link names the operator's project.
  const printer = page.url().replace(/\/projects\/[^/]+/, '');

  await signInAs('Storefront member');
  await page.goto(printer);
  await expect(cardOf(page, 'Adopted port')).toContainText('The maps leave out 1 foreign ACL');
  expect(await page.content()).not.toContain('tcp.dst == 9100');
  await expect(await openDialog(page, 'Delete')).toContainText('An operator can release it');

  await signInAs('Operator');
  await page.goto('/adoption?tab=adopted');
  for (const name of ['wiki', 'printer', 'test-bench']) {
    const dialog = await openDialog(page, `Release ${name}`);
    await acceptWarnings(page);
    await dialog.getByRole('button', { name: 'Release', exact: true }).click();
    await expect(dialog).toBeHidden();
  }
  await expect(page.getByText('Nothing is adopted')).toBeVisible();
  await page.getByRole('link', { name: 'Unmanaged' }).click();
  await expect(row('wiki')).toBeVisible();
});

test("an adoption that opens what the owner's ACL keeps shut must be confirmed", async ({
  page,
  signInAs,
}) => {
  const panel = panelOf(page);
  await signInAs('Operator');
  await page.getByRole('link', { name: 'Adoption' }).click();
  await page.getByRole('checkbox', { name: 'intranet' }).click();
  await page.getByRole('link', { name: 'Adopt 1 selected' }).click();
  await panel.getByLabel('Project').selectOption('storefront');
  await panel
    .getByRole('checkbox', { name: /^web\b/ })
    .first()
    .check();
  await panel.getByRole('radio', { name: 'Enforce' }).check();
  await expect(panel.getByRole('region', { name: 'Impact' })).toContainText(
    'Opens TCP 443 from anywhere (IPv4)',
  );
  await expect(panel).toContainText('This opens traffic that the owner keeps shut on intranet.');
  await panel.getByRole('button', { name: 'Adopt 1 port' }).click();
  await expect(panel).toContainText('Confirm this before you go on.');
  await expectAccessible(page);
  await acceptWarnings(page);
  await submitPanel(page, 'Adopt 1 port');

  const dialog = await openDialog(page, 'Release intranet');
  await expect(dialog).toContainText('Closes TCP 443 from anywhere (IPv4)');
  await acceptWarnings(page);
  await dialog.getByRole('button', { name: 'Release', exact: true }).click();
  await expect(page.getByText('Nothing is adopted')).toBeVisible();
});
