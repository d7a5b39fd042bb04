import { expect, expectAccessible, test } from './fixtures';
import { acceptWarnings, openDialog, panelOf } from './locators';
import { createGroup, deleteObject, openObject, ruleEditor, ruleRows } from './policy-steps';

test('an edit shows what opens and closes, in words and on the map', async ({ page, signInAs }) => {
  await signInAs('Storefront member');
  await openObject(page, 'security-groups', 'web');
  await page.getByRole('link', { name: 'Edit rule: Allow TCP 8000-8099' }).first().click();
  const editor = ruleEditor(page);
  await editor.ports.fill('8050-8199');

  await expect(editor.impact).toContainText('Opens TCP 8100-8199 from address group offices');
  await expect(editor.impact).toContainText('Closes TCP 8000-8049 from address group offices');
  await expect(editor.impact).toContainText('On 2 interfaces: web-1, web-2');
  await expect(editor.impact).toContainText(
    /busiest switch: about [\d,]+ of 200,000 \(\d+ (more|fewer)\)/,
  );
  await expect(editor.impact.getByRole('button', { name: 'TCP 8100-8199, opens' })).toBeVisible();
  await expect(editor.impact.getByRole('button', { name: 'TCP 8000-8049, closes' })).toBeVisible();
  await expectAccessible(page);

  await page.goto(page.url().replace(/\?.*/, '?panel=new-rule'));
  await editor.ports.fill('443');
  await editor.source.fill('192.0.2.0/24');
  await expect(editor.impact).toContainText('No effective change');

  // That preview stays on the screen until the next one comes, and must not vouch for other input.
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/security-groups/**', (route) => released.then(() => route.fallback()));
  await editor.ports.fill('4443');
  await expect(editor.saveButton).toBeDisabled();
  await editor.ports.press('Enter');
  release();
  await expect(editor.impact).toContainText('Opens TCP 4443 from 192.0.2.0/24');
  await expect(editor.saveButton).toBeEnabled();
});

test('a sensitive port needs confirming, and a moved state a second look', async ({
  page,
  context,
  signInAs,
}) => {
  await signInAs('Payments member');
  await createGroup(page, 'review');
  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill('20-25');
  await editor.choose('source', 'Anywhere');
  await editor.saveButton.click();
  await expect(editor.panel).toContainText('Confirm this before you go on.');
  await expect(editor.panel).toContainText(/This opens .*22 \(ssh\).* to the internet/i);
  await expectAccessible(page);

  const otherTab = await context.newPage();
  await otherTab.goto(page.url());
  await ruleEditor(otherTab).ports.fill('25');
  await ruleEditor(otherTab).choose('source', 'Anywhere');
  await ruleEditor(otherTab).save();
  await otherTab.close();

  await acceptWarnings(page);
  await editor.saveButton.click();
  await expect(editor.panel).toContainText('Something changed since the preview');
  await expect(editor.impact).toContainText('Opens TCP 20-24 from anywhere');
  await expect(page.getByRole('checkbox', { name: 'I understand' })).not.toBeChecked();
  await acceptWarnings(page);
  await editor.save();
  await expect(ruleRows(page, 'TCP 20-25')).toHaveCount(2);
  await deleteObject(page, 'security group');
});

test('a shared object counts other projects, and names them to operators', async ({
  page,
  signInAs,
}) => {
  await signInAs('Operator');
  await openObject(page, 'address-groups', 'offices');
  await page.getByRole('link', { name: 'Add addresses' }).click();
  await panelOf(page).getByLabel('Addresses').fill('192.0.2.7');
  const impact = page.getByRole('region', { name: 'Impact' });
  await expect(impact).toContainText('In project payments. On 1 interface: app-1');
  await expect(impact).toContainText('Opens TCP 22 from 192.0.2.7 in address group offices');
});

test('a delete shows what it closes, also on the interfaces that trusted it', async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront member');
  await openObject(page, 'interfaces', 'app-1');
  const dialog = await openDialog(page, 'Delete');
  await expect(dialog).toContainText('Closes TCP 5432, 6379 from');
  await expect(dialog).toContainText('On 1 interface: db-1');
});
