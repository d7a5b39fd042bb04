import { expect, expectAccessible, test } from './fixtures';
import { cardOf, confirm, openDialog, panelOf, submitPanel, uniqueName } from './locators';
import { deleteObject } from './policy-steps';

test("the chassis's agent shows on the Hosts page", async ({ page, signInAs }) => {
  await signInAs('Operator');
  await page.goto('/hosts');
  await cardOf(page, 'OVN chassis').getByRole('link', { name: 'Live' }).click();
  await expect(cardOf(page, 'Agent')).toContainText('OVN chassis');
  await expect(cardOf(page, 'Bridges').getByRole('row', { name: 'br-int' })).toContainText("OVN's");
  await expectAccessible(page);
});

test('only an operator exempts an interface from the guard', async ({ page, signInAs }) => {
  const guard = cardOf(page, 'DHCP and router guard');
  await signInAs('Storefront member');
  await page.goto('/interfaces');
  await page.getByRole('link', { name: 'web-2' }).click();
  await expect(guard.getByRole('button', { name: 'Exempt' })).toBeDisabled();
  await expect(cardOf(page, 'Whatever the rules say')).toContainText("its chassis's agent");
  const id = page.url().split('/').at(-1);

  await signInAs('Operator');
  await page.goto(`/interfaces/${id}`);
  await expect(await openDialog(page, 'Exempt')).toContainText('Lets the interface be a DHCP');
  await expectAccessible(page);
  await confirm(page, 'Exempt', 'Exempt interface');
  await expect(guard).toContainText('It may be a DHCP server and a router.');
  await expect(page.getByRole('alertdialog')).toBeHidden();
  await confirm(page, 'Guard', 'Guard interface');
  await expect(guard).toContainText('It may not be a DHCP server or a router.');
});

test('an interface says what it lacks without an agent', async ({ page, signInAs }) => {
  await signInAs('Storefront member');
  await page.goto('/interfaces?panel=new');
  await panelOf(page).getByLabel('Name').fill(uniqueName('spare'));
  await panelOf(page).getByRole('switch', { name: 'Admin state up' }).click();
  await submitPanel(page, 'Create interface');
  await expect(cardOf(page, 'Whatever the rules say')).toContainText(
    "OVN alone cannot stop this guest's router advertisements",
  );
  await expectAccessible(page);
  await deleteObject(page, 'interface');
});
