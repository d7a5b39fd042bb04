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

test('an address group is created, changed and deleted', async ({ page, signInAs }) => {
  await signInAs('Storefront member');
  const name = uniqueName('partners');
  const panel = panelOf(page);
  const addresses = panel.getByLabel('Addresses');
  const entries = firstCellsOf(page, 'Entries');

  await page.goto('/address-groups?panel=new');
  await panel.getByLabel('Name').fill(name);
  await addresses.fill('192.0.2.0/24\n10.0.0.5/8');
  await expect(panel).toContainText('10.0.0.5/8 is the whole of 10.0.0.0/8');
  await expectAccessible(page);
  await panel.getByRole('button', { name: 'Use only 10.0.0.5' }).click();
  await submitPanel(page, 'Create address group');
  await expect(entries).toHaveText(['10.0.0.5', '192.0.2.0/24']);

  await page.getByRole('link', { name: 'Add addresses' }).click();
  await addresses.fill('192.0.2.0/24, 192.0.2.7, 2001:DB8::/32');
  await expect(panel).toContainText('Already in the group: 192.0.2.0/24');
  await submitPanel(page, 'Add addresses');
  await expect(entries).toHaveText(['10.0.0.5', '192.0.2.0/24', '192.0.2.7', '2001:db8::/32']);
  await expectAccessible(page);

  await expect(await openDialog(page, 'Remove 192.0.2.7')).toContainText('through 192.0.2.0/24');
  await expect(await confirm(page, 'Remove 192.0.2.7', 'Remove')).toBeHidden();

  await page.getByRole('link', { name: 'Remove addresses' }).click();
  await addresses.fill('192.0.2.9');
  await addresses.press('Enter');
  await expect(addresses).toHaveAccessibleDescription(/It overlaps 192\.0\.2\.0\/24/);
  await addresses.fill('10.0.0.5/32 192.0.2.0/24 2001:db8::/32');
  await submitPanel(page, 'Remove addresses');
  await expect(cardOf(page, 'Addresses')).toContainText('Matches nothing');

  await confirm(page, 'Delete', 'Delete address group');
  await expect(page).toHaveURL(pageAt('/address-groups'));
  await expect(page.getByRole('link', { name })).toBeHidden();
});
