import type { Page } from '@playwright/test';

import { expect, expectAccessible, test } from './fixtures';
import { cardOf, openDialog, panelOf, submitPanel, uniqueName } from './locators';

test.beforeEach(({ signInAs }) => signInAs('Operator'));

async function openInterface(page: Page, name: string) {
  await page.goto(`/interfaces?q=${name}`);
  await page.getByRole('link', { name, exact: true }).click();
  await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
}

test('an interface shows who enforces it, and a refusal comes before Save', async ({ page }) => {
  await openInterface(page, 'storage-target-1');
  await expect(page.getByRole('main')).toContainText('Enforced');
  await expect(cardOf(page, 'Binding')).toContainText(/dynamic vlan 1000.*security-groupBy tor/);
  await expect(cardOf(page, 'Plug a VM in')).toContainText(/tag id='1000'.*add-port br-rack/s);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await panelOf(page).getByRole('checkbox', { name: 'storage-targets' }).uncheck();
  await panelOf(page).getByRole('checkbox', { name: 'storage-gateways' }).check();
  await expect(panelOf(page)).toContainText('Driver tor: it cannot track connections');
});

test('a refused interface says why, and what to change', async ({ page }) => {
  await openInterface(page, 'storage-gateway-1');
  const attempts = page.getByRole('list', { name: 'Attempts' });
  await expect(attempts).toContainText(/Cannot enforce security-group.*Use stateless groups/);
  await expect(cardOf(page, 'Plug a VM in')).toBeHidden();
  await expectAccessible(page);

  const rebind = async (host: string, type: string) => {
    await openDialog(page, 'Change host');
    await panelOf(page).getByLabel('Host name').fill(host);
    await panelOf(page).getByLabel('vNIC type').selectOption(type);
    await submitPanel(page, 'Save');
  };
  await rebind('lab', 'normal');
  await expect(cardOf(page, 'Binding')).toContainText('security-groupBy ovn');
  await rebind('compute-1', 'direct');
  await expect(cardOf(page, 'Binding')).toContainText('it has no port');
});

test('Hosts shows the budget, and keeps what bindings rest on', async ({ page }) => {
  const panel = panelOf(page);
  await page.goto('/hosts');
  await expect(cardOf(page, 'Drivers')).toContainText(/5 of 8 entries, \d+ flows/);
  await page.getByRole('link', { name: 'Budget of rack-1' }).click();
  await panel.getByLabel('Budget').fill('4');
  await panel.getByRole('button', { name: 'Save' }).click();
  await expect(panel.getByLabel('Budget')).toHaveAccessibleDescription(/take 5 entries/);

  await page.goto('/hosts?panel=wiring&item=compute-1');
  await expectAccessible(page);
  await panel.getByLabel('VEPA mode').click();
  await panel.getByRole('button', { name: 'Save' }).click();
  await expect(panel).toContainText('two functions of one NIC');
});

test('an operator makes a provider network and shares it', async ({ page, signInAs }) => {
  const [panel, name] = [panelOf(page), uniqueName('office')];
  await page.goto('/networks');
  await page.getByRole('link', { name: 'New network' }).click();
  await panel.getByLabel('Name').fill(name);
  await panel.getByLabel('Carried as').selectOption('vlan');
  await panel.getByLabel('Physical network').fill(name);
  await panel.getByLabel('VLAN', { exact: true }).fill('42');
  await submitPanel(page, 'Create network');
  await expect(cardOf(page, 'Details')).toContainText(`vlan 42 on ${name}`);
  await openDialog(page, 'Share');
  await panel.getByLabel('Project', { exact: true }).fill('payments');
  await submitPanel(page, 'Share');
  const url = page.url();

  await signInAs('Payments member');
  await page.goto(url);
  await expect(cardOf(page, 'Sharing')).toContainText('Project admin shares this with you');
  await expect(cardOf(page, 'Details')).not.toContainText('vlan 42');
});
