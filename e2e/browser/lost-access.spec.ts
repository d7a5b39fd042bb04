import type { Page } from '@playwright/test';

import type { Client } from '../support/client';
import { expect, expectAccessible } from './fixtures';
import { panelOf, submitPanel } from './locators';
import { ruleEditor } from './policy-steps';
import { chooseFile, draftRule, namesIn, rolePath, signInAt, switchTo, test } from './two-projects';

const banner = (page: Page) => page.getByRole('status', { name: 'Backend health' });
const drafted = (admin: Client, groupId: string) =>
  admin.list('security_group_rule', `security_group_id=${groupId}&port_range_min=8443`);

async function beginRule(page: Page, project: Client, groupId: string) {
  await signInAt(page, `/security-groups/${groupId}`, project);
  await ruleEditor(page).open();
  return draftRule(page);
}

test('a lost role refuses the save and keeps the input, until it is given back', async ({
  page,
  admin,
  shop,
}) => {
  const { projectName } = shop.account;
  const group = await shop.create('security_group', { name: 'web' });
  const editor = await beginRule(page, shop, group.id);
  await expect(editor.panel).toContainText(`In web, of project ${projectName}.`);

  await admin.ok('DELETE', rolePath(shop.account, 'member'));
  await editor.saveButton.click();
  await expect(editor.panel).toContainText(`You no longer have a role in ${projectName}`);
  await expect(editor.ports).toHaveValue('8443');

  await admin.ok('PUT', rolePath(shop.account, 'reader'));
  await editor.saveButton.click();
  await expect(editor.panel).toContainText(`Your role in ${projectName} is now reader`);
  expect(await drafted(admin, group.id)).toEqual([]);

  await admin.ok('PUT', rolePath(shop.account, 'member'));
  await editor.save();
  expect(await drafted(admin, group.id)).toHaveLength(1);
});

test('a preview after a lost role says so, and shows no effect', async ({ page, admin, shop }) => {
  const editor = await beginRule(page, shop, (await shop.create('security_group')).id);
  await expect(editor.impact).toBeVisible();
  await admin.ok('DELETE', rolePath(shop.account, 'member'));
  await editor.ports.fill('8443, 9000');
  await expect(editor.panel).toContainText('You no longer have a role');
  await expect(editor.impact).toBeHidden();
});

test('a page that refreshes itself keeps a draft when the role goes', async ({
  page,
  admin,
  shop,
}) => {
  const group = await shop.create('security_group');
  // A group's page follows changes while one of its rules can expire.
  const expires_at = new Date(Date.now() + 3_600_000).toISOString();
  const rule = { security_group_id: group.id, direction: 'ingress', protocol: 'udp', expires_at };
  await shop.create('security_group_rule', { ...rule, remote_ip_prefix: '10.1.0.0/16' });
  await page.clock.install();
  const editor = await beginRule(page, shop, group.id);

  // The role goes between the news of a change and the refresh that would follow it.
  await page.clock.pauseAt(await page.evaluate(() => Date.now() + 60_000));
  const heard = page.waitForResponse(/api\/v1\/status/);
  await shop.create('security_group_rule', { ...rule, remote_ip_prefix: '10.2.0.0/16' });
  await heard;
  await admin.ok('DELETE', rolePath(shop.account, 'member'));
  await page.clock.runFor(5000);
  await page.clock.resume();

  await editor.saveButton.click();
  await expect(editor.panel).toContainText('no longer have a role');
  await expect(editor.ports).toHaveValue('8443');
});

test('losing the last role keeps the input, which is saved after signing in again', async ({
  page,
  admin,
  shop,
  staging,
}) => {
  const group = await shop.create('security_group', { name: 'web' });
  const editor = await beginRule(page, shop, group.id);
  for (const { account } of [staging, shop]) await admin.ok('DELETE', rolePath(account, 'member'));
  await editor.saveButton.click();
  await expect(editor.panel).toContainText(`no longer signed in as ${shop.account.userName}`);
  await expect(page.getByText('Your session has ended')).toBeVisible();
  await expectAccessible(page);
  expect(await drafted(admin, group.id)).toEqual([]);

  await page.context().clearCookies();
  await admin.ok('PUT', rolePath(shop.account, 'member'));
  const opened = page.context().waitForEvent('page');
  await editor.panel.getByRole('link', { name: 'sign in again in a new tab' }).click();
  const other = await opened;
  await other.waitForURL(/sign-in/);
  await signInAt(other, other.url(), shop);
  await other.close();

  await expect(page.getByText('Your session has ended')).toBeHidden();
  await editor.save();
  expect(await drafted(admin, group.id)).toHaveLength(1);
});

test('a form is not saved as another user, who signed in from another tab', async ({
  page,
  admin,
  shop,
}) => {
  await signInAt(page, '/port-groups?panel=new', shop);
  await panelOf(page).getByLabel('Name').fill('typed');
  const other = await page.context().newPage();
  await page.context().clearCookies();
  await signInAt(other, '/', await admin.addAccount('admin'));

  await panelOf(page).getByRole('button', { name: 'Create port group' }).click();
  await expect(panelOf(page)).toContainText(`no longer signed in as ${shop.account.userName}`);
  expect(await admin.list('port_group', 'name=typed')).toEqual([]);

  await page.context().clearCookies();
  await signInAt(other, '/', shop);
  await submitPanel(page, 'Create port group');
  expect(await namesIn(admin, shop, 'port_group')).toEqual(['typed']);
});

test('after a lost role, nothing is imported into the project that is left', async ({
  page,
  admin,
  shop,
  staging,
}) => {
  await signInAt(page, '/', shop);
  await page.getByRole('link', { name: 'Import and export' }).click();
  await expect(page.getByText('Drop a file here')).toBeVisible();
  await admin.ok('DELETE', rolePath(shop.account, 'member'));
  await chooseFile(page, 'imported');
  await expect(page.getByRole('main')).toContainText('You have no role in this project');
  await expect(banner(page)).toContainText('You no longer have a role');

  const unnamed = await page.request.post('/api/v1/import', {
    headers: { 'x-portcullis-panel': '1' },
    data: 'group;direction;protocol;ports;remote\nimported;in;tcp;80;10.0.0.0/8',
  });
  expect(unnamed.status()).toBe(400);
  expect(await namesIn(admin, staging, 'security_group')).toEqual(['default']);
  await switchTo(page, staging);
  await expect(page.getByRole('main')).not.toContainText('no longer have a role');
});
