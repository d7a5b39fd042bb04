import { expect, expectAccessible, test } from './fixtures';
import { cardOf, confirm, panelOf, submitPanel, uniqueName } from './locators';
import { deleteObject, expectNoSidewaysScroll } from './policy-steps';

test('an operator quarantines an interface, its owner sees why, and it is lifted', async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront member');
  const name = uniqueName('suspect');
  const panel = panelOf(page);
  await page.goto('/interfaces?panel=new');
  await panel.getByLabel('Name').fill(name);
  await panel.getByLabel('Network').selectOption({ label: 'shop (10.10.0.0/24, fd00:10::/64)' });
  await submitPanel(page, 'Create interface');
  await expect(page.getByRole('button', { name: 'Quarantine', exact: true })).toBeDisabled();
  const address = page.url();

  await signInAs('Operator');
  await page.goto(address);
  await page.getByRole('link', { name: 'Quarantine', exact: true }).click();
  await panel.getByLabel('Forensic source').fill('10.9.0.7/24');
  await panel.getByRole('button', { name: 'Quarantine interface' }).click();
  await expect(panel.getByLabel('Reason')).toHaveAccessibleDescription('Give a reason.');
  await expect(panel).toContainText('10.9.0.7/24 is the whole of 10.9.0.0/24');
  await panel.getByLabel('Reason').fill('It mines <coins>');
  await panel.getByLabel('Forensic source').fill('10.9.0.7');
  await expect(panel.getByRole('region', { name: 'Impact' })).toContainText('Closes');
  await expectAccessible(page);
  await submitPanel(page, 'Quarantine interface');

  await signInAs('Storefront member');
  await page.goto(`/interfaces?q=${name}`);
  await expect(page.getByRole('row', { name })).toContainText('Quarantined');
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(address);
  const banner = cardOf(page, 'Quarantine');
  await expect(banner).toContainText(/It mines <coins>.*only 10\.9\.0\.7\/32 may connect/);
  await expect(banner).toContainText('Every switch has confirmed it.');
  for (const label of ['Edit', 'Delete', 'Lift…'])
    await expect(page.getByRole('button', { name: label, exact: true }).first()).toBeDisabled();
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Delete', exact: true }).focus();
  await expect(page.getByRole('tooltip')).toContainText('It is in quarantine');

  await signInAs('Operator');
  await page.goto(address);
  await expect(await confirm(page, 'Lift…', 'Lift quarantine')).toBeHidden();
  await expect(banner).toBeHidden();

  await signInAs('Storefront member');
  await page.goto(address);
  await deleteObject(page, 'interface');
});

test('the banner claims no confirmation while statuses cannot be fetched', async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront reader');
  await page.route('**/api/v1/status*', (request) => request.abort());
  await page.goto('/interfaces?q=batch-1');
  await page.getByRole('link', { name: 'batch-1' }).click();
  const banner = cardOf(page, 'Quarantine');
  await expect(banner).toContainText(/It scans its neighbours.*has not confirmed/);
  await page.unrouteAll();
  await expect(banner).toContainText('Every switch has confirmed it.');
});
