import { expect, expectAccessible, test } from './fixtures';
import { cardOf } from './locators';
import { expectNoSidewaysScroll, openObject, ruleEditor, ruleRows } from './policy-steps';

test('a dropped packet is explained, allowed by the suggested rule, and really sent', async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront member');
  await openObject(page, 'interfaces', 'db-1');
  await page.getByRole('link', { name: 'Traffic to it' }).click();
  await expect(page.getByRole('combobox', { name: 'To', exact: true })).toHaveValue('db-1');
  await page.getByRole('combobox', { name: 'From' }).fill('web-1');
  await page.getByRole('textbox', { name: 'Port' }).fill('5432');
  await page.getByRole('button', { name: 'Explain' }).click();

  const [verdict, ingress] = [cardOf(page, 'Verdict'), cardOf(page, 'Ingress')];
  const send = page.getByRole('button', { name: 'Send a real packet' });
  await expect(verdict).toContainText('TCP 5432 from web-1 to db-1 is dropped as it reaches db-1.');
  await expect(cardOf(page, 'Egress')).toContainText('ovn-trace lets it through too.');
  await expect(ingress).toContainText('It does not include 10.10.0.11.');
  await expect(ingress).toContainText('ovn-trace drops it too.');
  await expect(page.getByText('Full trace')).toBeHidden();
  await send.click();
  await expect(verdict).toContainText('No answer came back.');
  await expectAccessible(page);

  const question = page.url();
  await ingress.getByRole('link', { name: 'Add to database' }).click();
  const editor = ruleEditor(page);
  await expect(editor.impact).toContainText('Opens TCP 5432');
  await editor.save();

  await page.goto(question);
  await expect(verdict).toContainText('is allowed.');
  await expect(async () => {
    await send.click();
    await expect(verdict).toContainText('It arrived, and the guest answered.', { timeout: 3000 });
  }).toPass();

  await page.goto('/traffic?verdict=allowed&port=5432&remote_ip=10.10.0.11');
  const answered = page
    .getByRole('row', { name: /on arrival.*web-1.*db-1/ })
    .filter({ hasNotText: 'No answer' });
  await expect(answered).toBeVisible();
  await openObject(page, 'security-groups', 'database');
  await page.getByRole('button', { name: 'More for rule: Allow TCP 5432 from 10.10.0.11' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(page.getByRole('alertdialog')).toContainText(
    'This breaks traffic that is in use: web-1 to db-1',
  );
  await page.getByLabel('I understand').check();
  await page.getByRole('button', { name: 'Delete rule' }).click();
  await expect(page.getByRole('alertdialog')).toBeHidden();
  await expect(ruleRows(page, '10.10.0.11')).toHaveCount(0);
});

test('a mistake stands beside its field, and a reader is offered no change', async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront reader');
  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto('/explain?from=10.0.0.0/8&to=web-1&protocol=tcp&port=ssh');
  await expect(page.getByRole('combobox', { name: 'From' })).toHaveAccessibleDescription(
    /is not one IP address/,
  );

  await page.goto('/explain?from=203.0.113.9&to=web-1&protocol=tcp&port=ssh');
  await expect(cardOf(page, 'Ingress')).toContainText('The switch agrees');
  await expect(page.getByRole('button', { name: 'Add to web' })).toBeDisabled();
  await expect(page.getByRole('button', { name: 'Send a real packet' })).toBeDisabled();
  await expectNoSidewaysScroll(page);
});

test("an operator can read the switch's trace", async ({ page, signInAs }) => {
  await signInAs('Operator');
  await page.goto('/explain?from=2001:db8::9&to=storefront/web-1&protocol=tcp&port=443');
  await expect(cardOf(page, 'Verdict')).toContainText('is allowed.');
  await page.getByText('Full trace').click();
  await expect(page.getByText('ls_out_acl')).toBeVisible();
});
