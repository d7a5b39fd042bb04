import type { Page } from '@playwright/test';

import { expect, expectAccessible, test } from './fixtures';
import { cardOf, confirm, openDialog, panelOf, submitPanel, uniqueName } from './locators';
import { createGroup, expectNoSidewaysScroll, openObject, ruleEditor } from './policy-steps';

const itemsOf = (page: Page, name: string) =>
  page.getByRole('list', { name, exact: true }).getByRole('listitem');

/** A group of its own, with one rule, so that a test's policy binds nothing of the other tests'. */
async function groupOpenOn(page: Page, ports: string) {
  const group = await createGroup(page, 'bound');
  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill(ports);
  await editor.choose('source', 'Anywhere');
  await editor.save();
  return group;
}

async function createPolicy(page: Page, group: string) {
  const name = uniqueName('policy');
  await page.goto('/operator-policies?panel=new');
  await panelOf(page).getByLabel('Name').fill(name);
  await panelOf(page).getByLabel('Security group').fill(group);
  await submitPanel(page, 'Create operator policy');
  await expect(page.getByRole('heading', { level: 1, name })).toBeVisible();
  return name;
}

async function deletePolicy(page: Page) {
  await confirm(page, 'Delete', 'Delete operator policy');
  await expect(page.getByRole('link', { name: 'New operator policy' })).toBeVisible();
}

test('an operator writes rules, and reorders them by keyboard and by drag', async ({
  page,
  signInAs,
}) => {
  await signInAs('Operator');
  await createPolicy(page, await groupOpenOn(page, '7000-7010'));
  await expect(cardOf(page, 'Ingress rules')).toContainText('the security groups, decide');

  const editor = ruleEditor(page);
  await page.getByRole('link', { name: 'Add ingress rule' }).click();
  await editor.ports.fill('7001, 7003');
  await editor.source.fill('198.18.0.0/16');
  await expect(editor.summary).toContainText('Deny TCP 7001, 7003 from 198.18.0.0/16');
  await expect(editor.impact).toContainText('Closes TCP 7001, 7003');
  await expectAccessible(page);
  await editor.save();

  await page.getByRole('link', { name: 'Add ingress rule' }).click();
  await editor.panel.getByRole('radio', { name: 'Pass' }).click();
  await editor.ports.fill('7001');
  await editor.source.fill('198.18.7.0/24');
  await expect(editor.impact).toContainText('No effective change');
  await expect(editor.panel).toContainText('from 198.18.7.0/24 is never reached');
  await editor.panel.getByRole('checkbox', { name: 'I understand' }).check();
  await editor.save();
  const rules = itemsOf(page, 'Ingress rules');
  await expect(rules).toHaveText([/Deny TCP on port group/, /Pass TCP 7001.*Never reached/]);

  const handle = page.getByRole('button', { name: /^Move rule: Pass/ });
  const dialog = page.getByRole('alertdialog');
  await handle.press('Space');
  await handle.press('ArrowUp');
  await expect(page.getByText('Moved to position 1 of 2.')).toBeAttached();
  await handle.press('Escape');
  await expect(page.getByText('Left at position 2 of 2.')).toBeAttached();
  for (const key of ['Space', 'ArrowUp', 'Space']) await handle.press(key);
  await expect(dialog).toContainText('Opens TCP 7001');
  await dialog.getByRole('button', { name: 'Move rule' }).click();
  await expect(rules).toHaveText([/Pass TCP 7001/, /Deny TCP/]);
  await expect(handle).toBeFocused();
  await expect(page.getByText('Never reached')).toHaveCount(0);
  await expectAccessible(page);

  await handle.dragTo(cardOf(page, 'Egress rules'));
  await expect(dialog).toContainText('Closes TCP 7001');
  await dialog.getByRole('checkbox', { name: 'I understand' }).check();
  await dialog.getByRole('button', { name: 'Move rule' }).click();
  await expect(rules).toHaveText([/Deny TCP/, /Pass TCP 7001/]);

  await page.getByRole('link', { name: /^Edit rule: Deny/ }).click();
  await editor.panel.getByLabel('Description').fill('Old agents');
  await editor.save();
  await expect(rules).toHaveText([/Deny TCP.*Old agents/, /Pass TCP 7001/]);

  await page.getByRole('button', { name: /^More for rule: Pass/ }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await dialog.getByRole('button', { name: 'Delete rule' }).click();
  await expect(rules).toHaveCount(1);
  await deletePolicy(page);
});

test('policies are reordered, and a stale move saves nothing', async ({ page, signInAs }) => {
  await signInAs('Operator');
  const group = await createGroup(page, 'bound');
  const first = await createPolicy(page, group);
  const firstUrl = page.url();
  const second = await createPolicy(page, group);
  const secondUrl = page.url();

  await page.getByRole('main').getByRole('link', { name: 'Operator policies' }).click();
  const mine = itemsOf(page, 'Operator policies').filter({ hasText: group });
  await expect(mine).toContainText([first, second]);
  await expectAccessible(page);

  const other = await page.context().newPage();
  await other.goto(`${firstUrl}?panel=edit`);
  await panelOf(other).getByLabel('Description').fill('Edited meanwhile');
  await submitPanel(other, 'Save policy');
  await other.close();

  const handle = page.getByRole('button', { name: `Move policy ${second}` });
  for (const key of ['Enter', 'ArrowUp', 'Enter']) await handle.press(key);
  const dialog = page.getByRole('alertdialog');
  await dialog.getByRole('button', { name: 'Move policy' }).click();
  await expect(dialog).toContainText('Someone changed this while you were working');
  await expect(dialog.getByRole('region', { name: 'Impact' })).toBeVisible();
  await dialog.getByRole('button', { name: 'Move policy' }).click();
  await expect(mine).toContainText([second, first]);

  for (const url of [firstUrl, secondUrl]) {
    await page.goto(url);
    await deletePolicy(page);
  }
});

test('a member reads the policies that bind the project, and no others', async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront member');
  await page.goto('/operator-policies');
  const policies = itemsOf(page, 'Operator policies');
  await expect(policies.filter({ hasText: 'baseline' })).toBeVisible();
  expect(await page.content(), 'a status, which spans projects').not.toContain('lagging');
  await expect(policies.filter({ hasText: 'block-list' })).toHaveCount(0);
  await expect(page.getByRole('button', { name: 'New operator policy' })).toBeDisabled();
  await expect(page.getByRole('button', { name: /^Move / })).toHaveCount(0);

  await openObject(page, 'interfaces', 'db-1');
  await cardOf(page, 'Operator policies').getByRole('link', { name: 'baseline' }).click();
  await expect(itemsOf(page, 'Egress rules')).toContainText(['Pass', 'Deny', 'Deny']);

  await signInAs('Payments member');
  const palette = await openDialog(page, 'Search');
  await palette.getByRole('combobox').fill('block');
  await palette.getByRole('option', { name: /^block-list/ }).click();
  await page.setViewportSize({ width: 390, height: 844 });
  await expect(cardOf(page, 'Address groups')).toContainText(/hostile.*203\.0\.113\.128\/27/);
  await expect(page.getByRole('button', { name: 'Add ingress rule' })).toBeDisabled();
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
});

test("a guardrail's violation is closed for everyone", async ({ page, signInAs }) => {
  await signInAs('Operator');
  const group = await groupOpenOn(page, '7020-7030');
  const name = uniqueName('one-port');
  const panel = panelOf(page);
  await page.goto('/guardrails?panel=new');
  await panel.getByLabel('Name').fill(name);
  await panel.getByRole('radio', { name: 'Nothing but these' }).click();
  await panel.getByLabel('Services').fill('tcp/7020');
  await panel.getByLabel('Security group').fill(group);
  await submitPanel(page, 'Save guardrail');

  await page.goto('/findings?kind=guardrail');
  const findings = itemsOf(page, 'Findings').filter({ hasText: name });
  await findings.first().getByRole('link', { name: 'Close it for everyone' }).click();
  await expect(itemsOf(page, 'Its rules')).toContainText([
    'Pass TCP 7020',
    'Pass TCP 7020',
    'Deny all traffic',
    'Deny all traffic',
  ]);
  const impact = panel.getByRole('region', { name: 'Impact' });
  await expect(impact).toContainText('Closes TCP 7021-7030');
  await expect(impact).not.toContainText('Opens TCP');
  await expectAccessible(page);
  await submitPanel(page, 'Create operator policy');
  await expect(page.getByRole('heading', { level: 1, name })).toBeVisible();
  const policyUrl = page.url();

  await cardOf(page, 'Address groups').getByRole('link', { name }).click();
  await expect(cardOf(page, 'Used by')).toContainText(/Operator policy.*Deny all traffic/);
  await page.goto('/findings?kind=guardrail');
  await expect(page.getByRole('heading', { level: 1, name: 'Findings' })).toBeVisible();
  await expect(findings).toHaveCount(0);

  await page.goto('/guardrails');
  const guardrail = itemsOf(page, 'Guardrails').filter({ hasText: name });
  await expect(guardrail.getByRole('link', { name: 'Close it for everyone' })).toBeVisible();
  await guardrail.getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete guardrail' }).click();
  await expect(guardrail).toBeHidden();
  await page.goto(policyUrl);
  await deletePolicy(page);
});
