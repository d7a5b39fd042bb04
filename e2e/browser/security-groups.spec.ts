import { expect, expectAccessible, pageAt, test } from './fixtures';
import { createGroup, deleteObject, openObject, ruleEditor, ruleRows } from './policy-steps';

test('a group shows its rules, members, users and ACLs', async ({ page, signInAs }) => {
  await signInAs('Storefront reader');
  await page.goto('/security-groups?q=8050');
  await expect(page.getByRole('row').getByRole('link', { name: 'web', exact: true })).toBeVisible();
  await expectAccessible(page);

  await openObject(page, 'security-groups', 'web');
  await expect(ruleRows(page, 'Allow TCP 8000-8099 from address group offices')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Add rule' })).toBeDisabled();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Members' }).click();
  await expect(page.getByRole('row', { name: 'web-1' })).toContainText('10.10.0.11');
  await page.getByRole('link', { name: 'Used by' }).click();
  await expect(page.getByRole('region', { name: 'Used by' })).toContainText('from group web');
  await page.getByRole('link', { name: 'ACLs' }).click();
  await expect(page.getByText('ip6 && tcp && (tcp.dst == {80, 443})')).toBeVisible();
  await expect(
    page.getByText(/^About [\d,]+ on one switch, of the project's 200,000$/),
  ).toBeVisible();
  await expectAccessible(page);
});

test('deleting a group says which rules go with it', async ({ page, signInAs }) => {
  await signInAs('Payments member');
  const peers = await createGroup(page, 'peers');
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await page.getByRole('switch', { name: 'Stateful' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Stateless', { exact: true })).toBeVisible();

  const service = await createGroup(page, 'service');
  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill('postgres');
  await editor.choose('source', peers);
  await editor.panel.getByRole('radio', { name: 'IPv4 only' }).click();
  await editor.save();
  await expect(ruleRows(page, 'TCP 5432')).toContainText('Matches nothing');

  await openObject(page, 'security-groups', peers);
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByRole('list', { name: 'Rules that are deleted too' })).toHaveText(
    `${service}: Allow TCP 5432 from group ${peers} over IPv4`,
  );
  await page.getByRole('button', { name: 'Delete security group' }).click();
  await page.waitForURL(pageAt('/security-groups'));

  await openObject(page, 'security-groups', service);
  await expect(ruleRows(page, 'Allow')).toHaveText([/Egress/, /Egress/]);
  await deleteObject(page, 'security group');
});
