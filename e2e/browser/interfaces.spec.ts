import { expect, expectAccessible, test } from './fixtures';
import { acceptWarnings, uniqueName } from './locators';
import { createGroup, deleteObject, openObject, ruleEditor } from './policy-steps';

test('an interface is made, filtered, opened wide and deleted', async ({ page, signInAs }) => {
  await signInAs('Storefront member');
  const group = await createGroup(page, 'mail');
  const name = uniqueName('relay');
  const panel = page.getByRole('dialog');

  await page.goto('/interfaces?panel=new');
  await panel.getByLabel('Name').fill(name);
  await panel.getByLabel('Network').selectOption({ label: 'shop (10.10.0.0/24, fd00:10::/64)' });
  await panel.getByRole('radio', { name: 'Specific' }).click();
  await panel.getByLabel('IP addresses').fill('10.10.0.11');
  await panel.getByRole('checkbox', { name: group }).check();
  await panel.getByLabel('Allowed address pairs').fill('198.18.0.0/15');
  await expect(panel).toContainText('Too wide to count as a group source');
  await panel.getByRole('button', { name: 'Create interface' }).click();
  await expect(panel.getByLabel('IP addresses')).toHaveAccessibleDescription(/already allocated/);
  await expectAccessible(page);

  await panel.getByRole('radio', { name: 'Automatic' }).click();
  await panel.getByRole('button', { name: 'Create interface' }).click();
  await expect(page.getByRole('region', { name: 'Pin' })).toContainText(/10\.10\.0\..*Too wide/);
  await expect(page.getByRole('button', { name: 'Status: Enforced' })).toBeVisible();
  const address = page.url();

  await page.getByRole('link', { name: group }).click();
  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill('smtp');
  await editor.choose('source', 'Anywhere');
  await editor.save();
  await expect(page.getByText(/Enforced in [\d.]+ m?s/)).toBeVisible();

  await page.goto('/');
  await expect(page.getByRole('row').filter({ hasText: name })).toHaveText([
    /TCP 25 smtp.*Anywhere IPv4 and IPv6/,
  ]);
  await expectAccessible(page);

  await page.goto(`${address}?panel=edit`);
  await panel.getByRole('radio', { name: 'None' }).click();
  await panel.getByLabel('Allowed address pairs').clear();
  await panel.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Pin' })).toContainText('the guest can use none');

  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await panel.getByRole('switch', { name: 'Port security' }).click();
  await acceptWarnings(page);
  await panel.getByRole('button', { name: 'Save' }).click();
  const ingress = page.getByRole('region', { name: 'Ingress coverage' });
  await expect(ingress.getByRole('button', { name: 'All traffic' })).toBeVisible();
  await page.goto('/');
  await expect(page.getByRole('row').filter({ hasText: name })).toHaveText([
    /All traffic.*Port security off/,
  ]);

  await page.goto(address);
  await deleteObject(page, 'interface');
  await openObject(page, 'security-groups', group);
  await deleteObject(page, 'security group');
});
