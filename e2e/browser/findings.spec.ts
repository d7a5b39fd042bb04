import type { Page } from '@playwright/test';

import { expect, expectAccessible, pageAt, test } from './fixtures';
import { createGroup, expectNoSidewaysScroll, ruleEditor, ruleRows } from './policy-steps';

function finding(page: Page, text: string) {
  return page
    .getByRole('list', { name: 'Findings' })
    .getByRole('listitem')
    .filter({ hasText: text });
}

test('the overview leads to the findings, whose fixes are previewed', async ({
  page,
  signInAs,
}) => {
  await signInAs('Payments member');
  const card = page.getByRole('region', { name: 'Needs attention' });
  await expect(card.getByRole('listitem').first()).toContainText('Port 22 (ssh) is open');
  await card.getByRole('link', { name: 'All findings' }).click();
  await expect(finding(page, 'A rule is redundant')).toContainText('Checkout');
  await expect(finding(page, 'A rule matches nothing')).toContainText('auditors');
  await expectAccessible(page);

  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
  await finding(page, 'Port 22').getByRole('button').click();
  const impact = page.getByRole('alertdialog').getByRole('region', { name: 'Impact' });
  await expect(impact).toContainText(/Closes.*TCP 22/);
  await page.getByRole('button', { name: 'Cancel' }).click();

  await page.getByRole('link', { name: 'Can be merged' }).click();
  await expect(finding(page, 'Port 22')).toBeHidden();
  await finding(page, 'These 4 rules').getByRole('button').click();
  await expect(impact).toContainText('No effective change');
  await expectAccessible(page);
});

test("a fix is applied from its group's page", async ({ page, signInAs }) => {
  await signInAs('Payments member');
  await createGroup(page, 'gateway');
  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill('5432-5440');
  await editor.source.fill('0.0.0.0/0');
  await expect(editor.panel.getByRole('region', { name: 'Impact' })).toBeVisible();
  for (const box of await editor.panel.getByLabel('I understand').all()) await box.check();
  await editor.save();

  await finding(page, 'Port 5432').getByRole('button', { name: 'Close the port' }).click();
  await expect(page.getByRole('list', { name: 'Steps' })).toContainText('to 5433-5440');
  await page.getByRole('button', { name: 'Apply fix' }).click();
  await expect(ruleRows(page, '5433-5440')).toHaveCount(1);
  await expect(finding(page, 'Port 5432')).toBeHidden();

  const address = page.url();
  await finding(page, 'is not used').getByRole('button').click();
  await page.getByRole('button', { name: 'Apply fix' }).click();
  await expect(page).toHaveURL(pageAt('/security-groups'));
  expect((await page.request.get(address)).status()).toBe(404);
});

test('a reader sees a fix, and cannot apply it', async ({ page, signInAs }) => {
  await signInAs('Storefront reader');
  await page.goto('/findings?kind=unused_group');
  await expect(finding(page, 'mail').getByRole('button')).toBeDisabled();
});
