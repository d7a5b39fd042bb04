import { expect, expectAccessible, test } from './fixtures';
import { uniqueName } from './locators';
import { createGroup, expectNoSidewaysScroll, ruleEditor } from './policy-steps';

test('an operator sets a guardrail, and the rule editor heeds it', async ({ page, signInAs }) => {
  await signInAs('Operator');
  const group = await createGroup(page, 'guarded');
  const groupUrl = page.url();
  const name = uniqueName('https-only');

  await page.goto('/guardrails?panel=new');
  const panel = page.getByRole('dialog');
  await panel.getByLabel('Name').fill(name);
  await panel.getByRole('radio', { name: 'Nothing but these' }).click();
  await panel.getByLabel('Services').fill('443');
  await panel.getByRole('button', { name: 'Save guardrail' }).click();
  await expect(panel).toContainText('needs a protocol, as in tcp/443');
  await panel.getByLabel('Services').fill('tcp/443');
  await panel.getByLabel('Security group').fill(`${group}x`);
  await panel.getByRole('button', { name: 'Save guardrail' }).click();
  await expect(panel).toContainText('so the guardrail would bind nothing');
  await panel.getByLabel('Security group').fill(group);
  await panel.getByRole('radio', { name: 'Refuse' }).click();
  await expect(panel).toContainText(
    `Nothing but TCP 443 from the internet to members of group ${group}, in every project.`,
  );
  await expectAccessible(page);
  await panel.getByRole('button', { name: 'Save guardrail' }).click();
  await expect(panel).toBeHidden();

  await page.goto(groupUrl);
  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill('8080');
  await editor.source.fill('0.0.0.0/0');
  await expect(editor.panel).toContainText(`This breaks guardrail ${name}`);
  await expect(editor.panel).toContainText('TCP 8080 from 203.0.113.10');

  await page.goto(`${groupUrl.split('?')[0]}?panel=edit`);
  await panel.getByLabel('Name').fill(`${group}-renamed`);
  await panel.getByRole('button', { name: 'Save' }).click();
  await expect(panel).toBeHidden();

  await page.goto('/guardrails');
  const item = page.getByRole('listitem').filter({ hasText: name });
  await expect(item).toContainText(`Still binds, after a rename: ${group}-renamed.`);
  await item.getByRole('button', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete guardrail' }).click();
  await expect(item).toBeHidden();
});

test('a member reads the guardrails of the project, and what breaks them', async ({
  page,
  signInAs,
}) => {
  await signInAs('Payments member');
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto('/guardrails');
  const item = page.getByRole('listitem').filter({ hasText: 'gateway-admin-stays-private' });
  await expect(item).toContainText('Never TCP 22, 3389 from the internet to members of group web');
  await expect(item.getByRole('button', { name: 'Edit' })).toBeDisabled();
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Violations' }).click();
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText(
    'TCP 22 from 203.0.113.10 passes',
  );
});
