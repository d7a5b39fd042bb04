import type { Page } from '@playwright/test';

import { expect, expectAccessible, pageAt, test } from './fixtures';
import {
  cardOf,
  confirm,
  firstCellsOf,
  openDialog,
  panelOf,
  submitPanel,
  uniqueName,
} from './locators';

async function createPortGroup(page: Page, ports: string) {
  const name = uniqueName('ports');
  await page.goto('/port-groups?panel=new');
  await panelOf(page).getByLabel('Name').fill(name);
  await panelOf(page).getByLabel('Ports').fill(ports);
  await submitPanel(page, 'Create port group');
  await expect(page.getByRole('heading', { name })).toBeVisible();
  return name;
}

test.beforeEach(({ signInAs }) => signInAs('Storefront member'));

test('reads ports back as they are typed, and refuses a protocol', async ({ page }) => {
  await page.goto('/port-groups?panel=new');
  const panel = panelOf(page);
  const ports = panel.getByLabel('Ports');
  await expect(panel.getByLabel('Name')).toBeFocused();
  await panel.getByLabel('Name').fill('never-saved');

  for (const range of ['60000:60100', '60000-60100', '60000–60100']) {
    await ports.fill(`${range} ssh`);
    await expect(ports).toHaveAccessibleDescription(/22 ?, 60000-60100 · 102 ports ssh is 22/);
  }
  await ports.fill('53/udp 80/tcp');
  await panel.getByRole('button', { name: 'Create port group' }).click();
  await expect(ports).toBeFocused();
  await expect(ports).toHaveAccessibleDescription(/holds numbers only/);
  await expectAccessible(page);

  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Keep editing' }).click();
  await expect(ports).toHaveValue('53/udp 80/tcp');
  await panel.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Discard' }).click();
  await expect(page).toHaveURL(pageAt('/port-groups'));
});

test('adds ports, splits a range, and says what another entry keeps open', async ({ page }) => {
  const name = await createPortGroup(page, '80, 443, 500-600');
  const entries = firstCellsOf(page, 'Entries');

  await page.getByRole('link', { name: 'Add ports' }).click();
  await panelOf(page).getByLabel('Ports').fill('443, 70-90');
  await submitPanel(page, 'Add ports');
  await expect(entries).toHaveText(['70-90', '80', '443', '500-600']);

  await page.getByRole('link', { name: 'Remove ports' }).click();
  await panelOf(page).getByLabel('Ports').fill('550');
  await expect(panelOf(page)).toContainText('500-600 becomes 500-549, 551-600');
  await submitPanel(page, 'Split and remove');
  await expect(entries).toHaveText(['70-90', '80', '443', '500-549', '551-600']);
  await expectAccessible(page);

  await expect(await openDialog(page, 'Remove 80')).toContainText('still match 80, through 70-90');
  await confirm(page, 'Remove 80', 'Remove');
  await expect(entries).toHaveText(['70-90', '443', '500-549', '551-600']);

  await page.getByRole('link', { name: 'Remove ports' }).click();
  await panelOf(page).getByLabel('Ports').fill('all');
  await submitPanel(page, 'Remove ports');
  await expect(cardOf(page, 'Ports')).toContainText('Matches nothing');

  await confirm(page, 'Delete', 'Delete port group');
  await expect(page).toHaveURL(pageAt('/port-groups'));
  await expect(page.getByRole('link', { name })).toBeHidden();
});

test('warns before emptying a group in use, and will not delete it', async ({ page }) => {
  await page.goto('/port-groups?q=postgres');
  await page.getByRole('link', { name: 'data-stores' }).click();
  await expect(cardOf(page, 'Used by')).toContainText('from group app');

  const refusal = await confirm(page, 'Delete', 'Delete port group');
  await expect(refusal.getByRole('link', { name: 'database' })).toHaveAttribute(
    'href',
    pageAt('/security-groups/.+'),
  );
  await expectAccessible(page);
  await refusal.getByRole('button', { name: 'Cancel' }).click();

  await page.getByRole('link', { name: 'Remove ports' }).click();
  await panelOf(page).getByLabel('Ports').fill('5432, 6379');
  await expect(panelOf(page)).toContainText('the rules that use it will match nothing');
});

test('a stale edit shows what changed, and loses neither change', async ({ page, context }) => {
  const name = await createPortGroup(page, '80');
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await panelOf(page).getByLabel('Description').fill('Typed first');

  const otherTab = await context.newPage();
  await otherTab.goto(page.url());
  await panelOf(otherTab).getByLabel('Name').fill(`${name}-renamed`);
  await submitPanel(otherTab, 'Save');
  await otherTab.close();

  await panelOf(page).getByRole('button', { name: 'Save' }).click();
  await expect(panelOf(page)).toContainText(`Name: ${name} → ${name}-renamed`);
  await submitPanel(page, 'Save');
  await expect(page.getByRole('heading', { name: `${name}-renamed` })).toBeVisible();
  await expect(page.getByText('Typed first')).toBeVisible();
});

test('another project can read a shared group, and not change it', async ({ page, signInAs }) => {
  const name = await createPortGroup(page, '8300-8302');
  const dialog = await openDialog(page, 'Share');
  const project = dialog.getByRole('textbox', { name: 'Project' });
  await expect(dialog.getByLabel('Share with every project')).toBeDisabled();
  await project.fill('nowhere');
  await project.press('Enter');
  await expect(project).toHaveAccessibleDescription('There is no project "nowhere".');
  await project.fill('payments');
  await submitPanel(page, 'Share');
  await expect(cardOf(page, 'Sharing')).toContainText('payments');

  await page.getByRole('button', { name: 'Edit tags' }).click();
  await page.getByLabel('Tags, separated by commas').fill('consul, team blue');
  await page.getByRole('button', { name: 'Save tags' }).click();
  await expect(cardOf(page, 'Tags').getByText('team blue', { exact: true })).toBeVisible();
  const address = page.url();

  await signInAs('Payments member');
  await page.goto('/port-groups?tab=shared&q=8301');
  await page.getByRole('link', { name }).click();
  const add = page.getByRole('button', { name: 'Add ports' });
  await expect(add).toBeDisabled();
  await add.click({ force: true });
  await expect(page.getByRole('tooltip')).toContainText('Only project storefront');

  await signInAs('Storefront member');
  await page.goto(address);
  await expect(await confirm(page, 'Revoke the share with payments', 'Stop sharing')).toBeHidden();

  await signInAs('Payments member');
  await page.goto(address);
  await expect(page.getByRole('heading', { name: 'Not found' })).toBeVisible();
});
