import { expect, expectAccessible, test } from './fixtures';
import { cardOf, panelOf } from './locators';
import { createGroup, expectNoSidewaysScroll, ruleEditor, ruleRows } from './policy-steps';

test.use({ timezoneId: 'Asia/Tokyo' });

test('a temporary rule is added, found in its history, and undone', async ({ page, signInAs }) => {
  await signInAs('Payments member');
  const name = await createGroup(page, 'visit');
  const groupUrl = page.url();
  const editor = ruleEditor(page);
  const expires = editor.panel.getByLabel('Expires');
  const time = editor.panel.getByLabel('Date and time');

  await editor.open();
  await editor.ports.fill('22');
  await editor.source.fill('192.0.2.7');
  await expires.selectOption('At a set time');
  await editor.saveButton.click();
  await expect(editor.panel).toContainText('Give both the date and the time.');
  await expires.selectOption('1 hour after saving');
  await editor.save();
  await expect(ruleRows(page, 'TCP 22')).toContainText(/Expires in 5\d minutes/);

  await page.getByRole('link', { name: 'Edit rule: Allow TCP 22' }).click();
  await time.fill('2999-01-01T09:00');
  await expectAccessible(page);
  await editor.save();
  const shownTime = ruleRows(page, 'TCP 22').locator('time');
  await expect(shownTime).toHaveAttribute('datetime', '2999-01-01T00:00:00.000Z');

  await page.getByRole('link', { name: 'History' }).click();
  await expect(page.getByRole('link', { name: `History of ${name}` })).toBeVisible();
  const entries = page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await expect(entries).toHaveCount(3);
  await page.getByLabel('Kind').selectOption('rule');
  await expect(entries).toHaveCount(2);
  await expectAccessible(page);

  const undo = panelOf(page).getByRole('button', { name: 'Undo' });
  await entries.getByRole('link', { name: 'Added a rule' }).click();
  await expect(panelOf(page)).toContainText('Opens TCP 22 from 192.0.2.7/32');
  await expect(panelOf(page)).toContainText(/has changed since \(expires: .* became 2999-/);
  await expect(undo).toBeDisabled();
  await expectAccessible(page);

  for (const [change, effect] of [
    ['Changed a rule', 'Closes sooner: TCP 22 from 192.0.2.7'],
    ['Added a rule', 'Closes TCP 22 from 192.0.2.7/32'],
  ]) {
    await panelOf(page).getByRole('button', { name: 'Close' }).click();
    await entries.getByRole('link', { name: change }).click();
    await undo.click();
    const dialog = page.getByRole('alertdialog');
    await expect(dialog).toContainText(effect);
    await dialog.getByRole('button', { name: 'Undo' }).click();
    await expect(panelOf(page)).toContainText('This was undone by');
  }
  await page.reload();
  await page.getByRole('link', { name: 'a later change' }).click();
  await expect(panelOf(page)).toContainText('This undid an earlier change');

  await page.goto(groupUrl);
  await expect(ruleRows(page, 'Allow')).toHaveCount(2);
  await page.goto('/');
  await expect(cardOf(page, 'What changed lately')).toContainText(
    `Removed a rule from security group ${name}`,
  );
});

test('a reader can search the log on a phone, and cannot undo', async ({ page, signInAs }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await signInAs('Storefront reader');
  await page.goto('/activity?q=created+interface+web-1');
  await expectNoSidewaysScroll(page);
  await page.getByRole('link', { name: 'Created interface web-1' }).click();
  await expect(panelOf(page)).toContainText('Only members and operators can');
  await expect(panelOf(page).getByRole('button', { name: 'Undo' })).toBeDisabled();
});

test('the demo comes with a history by its accounts', async ({ page, signInAs }) => {
  await signInAs('Storefront reader');
  await page.goto('/activity?q=slow+query');
  const entries = page.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await expect(entries).toContainText(['Closes TCP 5432', 'Opens TCP 5432']);
  await expect(entries.first()).toContainText('storefront-member');
  await page.goto('/activity?q=changed+app-services');
  await expect(entries.last()).toContainText('ports 9000-9010 added');
});
