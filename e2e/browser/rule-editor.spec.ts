import { expect, expectAccessible, test } from './fixtures';
import { createGroup, deleteObject, ruleEditor, ruleRows } from './policy-steps';

test.beforeEach(async ({ page, signInAs }) => {
  await signInAs('Payments member');
  await createGroup(page, 'editor');
});

test.afterEach(({ page }) => deleteObject(page, 'security group'));

test('a list of ports and two prefixes become a port group and two rules', async ({ page }) => {
  const editor = ruleEditor(page);
  await editor.open();
  await expect(editor.ports).toBeFocused();
  await editor.ports.fill('http, 443 500–600');
  await expect(editor.summary).toContainText('Allow TCP 80, 443, 500-600 from … 103 ports');

  await editor.source.fill('10.0.0.5/8\nfd00::/8');
  await expect(editor.panel).toContainText('10.0.0.5/8 means the whole of 10.0.0.0/8.');
  await expectAccessible(page);
  await editor.panel.getByRole('button', { name: 'Use only 10.0.0.5/32' }).click();
  await expect(editor.summary).toContainText('2 rules · 1 new port group');
  await editor.save();

  await expect(ruleRows(page, '-tcp (80, 443, 500-600)')).toHaveText([
    /from 10\.0\.0\.5/,
    /from fd00::\/8/,
  ]);
});

test('nothing typed is dropped, and no blank is read as everything', async ({ page }) => {
  const editor = ruleEditor(page);
  await editor.open();
  await editor.saveButton.click();
  await expect(editor.ports).toHaveAccessibleDescription(/For every port, type "all"/);
  await expect(editor.source).toHaveAccessibleDescription(/choose a group or anywhere/);

  await editor.ports.fill('53/udp');
  await expect(editor.ports).toHaveAccessibleDescription(/marked UDP, but the rule is for TCP/);
  await editor.panel.getByRole('radio', { name: 'Any' }).click();
  await expect(editor.ports).toHaveAccessibleDescription(/cannot be limited by port/);
  await editor.panel.getByRole('button', { name: 'Use UDP' }).click();

  await editor.source.fill('192.0.2.0/24');
  await editor.choose('source', 'Anywhere');
  await expect(editor.source).toHaveValue('192.0.2.0/24');
  await editor.panel.getByRole('button', { name: 'Keep anywhere' }).click();
  await expect(editor.summary).toContainText('Allow UDP 53 from anywhere over IPv4 and IPv6');
  await editor.save();
  await expect(ruleRows(page, 'Allow UDP 53 from anywhere')).toHaveCount(2);
});

test('ICMP, other protocols and shared groups', async ({ page }) => {
  const editor = ruleEditor(page);
  await editor.open();
  await editor.panel.getByRole('radio', { name: 'ICMP' }).click();
  await editor.panel.getByLabel('ICMP type').fill('echo-request');
  await editor.source.fill('offi');
  await editor.panel.getByRole('button', { name: 'Use address group offices' }).click();
  await editor.save();
  await expect(ruleRows(page, 'echo-request from address group offices')).toHaveText([
    /ICMP .* IPv4/,
    /ICMPv6 .* IPv6/,
  ]);

  await editor.open();
  await editor.panel.getByRole('radio', { name: 'Other' }).click();
  await editor.panel.getByLabel('Protocol name or number').fill('112');
  await editor.source.fill('10.0.0.0/24');
  await editor.save();
  await expect(ruleRows(page, 'Allow VRRP from 10.0.0.0/24')).toBeVisible();

  await editor.open();
  await editor.choose('ports', 'kubernetes-control-plane');
  await editor.source.fill('10.0.0.0/24');
  await editor.save();
  await expect(ruleRows(page, 'port group kubernetes-control-plane (2379-2380')).toBeVisible();
});

test('a rule is edited in place, cloned and deleted', async ({ page, context }) => {
  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill('22');
  await editor.source.fill('10.0.0.0/8');
  await editor.save();

  await page.getByRole('link', { name: 'Edit rule: Allow TCP 22' }).click();
  await editor.ports.fill('2222');
  const otherTab = await context.newPage();
  await otherTab.goto(page.url());
  await ruleEditor(otherTab).source.fill('10.1.0.0/16');
  await ruleEditor(otherTab).save();
  await otherTab.close();

  await editor.saveButton.click();
  await expect(editor.panel).toContainText('10.0.0.0/8 → 10.1.0.0/16');
  await expect(editor.ports).toHaveValue('2222');
  await editor.save();
  await expect(ruleRows(page, 'TCP')).toHaveText([/Allow TCP 2222 from 10\.1\.0\.0\/16/]);

  await page.getByRole('button', { name: 'More for rule: Allow TCP 2222' }).click();
  await page.getByRole('menuitem', { name: 'Clone' }).click();
  await editor.saveButton.click();
  await expect(editor.source).toHaveAccessibleDescription(/already has this rule/);
  await editor.ports.fill('23');
  await editor.save();

  await page.getByRole('button', { name: 'More for rule: Allow TCP 2222' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete rule' }).click();
  await expect(ruleRows(page, 'TCP')).toHaveText([/Allow TCP 23 /]);
});
