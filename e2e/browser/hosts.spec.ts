import type { Page } from '@playwright/test';

import { connectAgent } from '../hosts/scripted-agent';
import { manifestOf } from '../support/manifests';
import { expect, expectAccessible, pageAt, test } from './fixtures';
import { cardOf, confirm, panelOf, submitPanel, uniqueName } from './locators';

test.beforeEach(({ signInAs }) => signInAs('Operator'));

test('a host is added with a token shown once, mapped, revoked and deleted', async ({ page }) => {
  const panel = panelOf(page);
  await page.goto('/hosts');
  await expect(
    cardOf(page, 'Open vSwitch hosts').getByRole('row', { name: 'compute-1' }),
  ).toContainText('Live');
  await expect(cardOf(page, 'OVN chassis')).toContainText('lab');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'New host' }).click();
  await panel.getByLabel('Name').fill(uniqueName('host'));
  await panel.getByRole('button', { name: 'Add host' }).click();
  await expect(panel).toContainText(/[\da-f]{64}/);
  await submitPanel(page, 'Done');
  await expect(page.getByText('Never connected')).toBeVisible();

  await page.getByRole('link', { name: 'Map network' }).click();
  await panel.getByLabel('Network').selectOption({ label: 'storefront / shop' });
  await panel.getByLabel('Bridge').fill('br-shop');
  await submitPanel(page, 'Map network');
  await expect(cardOf(page, 'Bridges').getByRole('row', { name: 'br-shop' })).toContainText(
    'storefront',
  );
  await confirm(page, 'Revoke', 'Revoke token');
  await expect(cardOf(page, 'Agent')).toContainText('Revoked');
  await expectAccessible(page);
  await confirm(page, 'Delete', 'Delete host');
  await expect(page).toHaveURL(pageAt('/hosts'));
});

test('a PortSecurity is edited in the form and in YAML, and its flows follow', async ({ page }) => {
  const panel = panelOf(page);
  await page.goto('/port-security');
  await page.getByRole('link', { name: 'mirror-nic0' }).click();
  await expect(cardOf(page, 'Status')).toContainText('Enforced');
  await expect(cardOf(page, 'Ingress coverage')).toContainText('10.30.0.0/24');
  await expect(cardOf(page, 'Ingress coverage')).not.toContainText('ICMPv6');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Edit' }).click();
  await panel.getByRole('button', { name: 'Add ingress rule' }).click();
  await panel.getByLabel('Ingress rule 3 addresses').fill('anywhere');
  await panel.getByRole('button', { name: 'Apply' }).click();
  await expect(panel).toContainText('Rule 3, ports: give some, or write "all"');
  await panel.getByLabel('Ingress rule 3 ports').fill('8080');
  await expectAccessible(page);

  await panel.getByRole('radio', { name: 'YAML' }).click();
  const yaml = panel.getByLabel('Manifest');
  const text = await yaml.inputValue();
  await yaml.fill(text.replace('8080', '80800'));
  await expect(yaml).toHaveAccessibleDescription(/Line \d+, spec.acl.ingress\[2\].ports/);
  await yaml.fill(text.replace('8080', '8443'));
  await submitPanel(page, 'Apply');
  await expect(cardOf(page, 'Ingress rules')).toContainText('tcp 8443');
  await page.getByRole('link', { name: /^Flows/ }).click();
  await expect(cardOf(page, 'Flows')).toContainText('ct_tp_dst=8443');
});

test('an interface shows its host, and its group the flows beside the ACLs', async ({ page }) => {
  await page.goto('/port-security');
  await page.getByRole('link', { name: 'cache-1' }).click();
  await expect(cardOf(page, 'Ingress rules')).toContainText('10.30.0.11/32');
  await page.getByRole('link', { name: 'cache-1' }).click();
  await expect(cardOf(page, 'Host')).toContainText('compute-1');
  await cardOf(page, 'Security groups').getByRole('link', { name: 'caches' }).click();
  await page.getByRole('link', { name: 'ACLs' }).click();
  await expect(page.getByRole('main')).toContainText('ct_nw_src=10.30.0.11');
});

async function addAndDeletePin(page: Page, host: string, beforeDeleting?: () => Promise<void>) {
  const panel = panelOf(page);
  await page.goto('/port-security');
  await page.getByRole('link', { name: 'New PortSecurity' }).click();
  await panel.getByLabel('Host', { exact: true }).selectOption({ label: host });
  await panel.getByRole('radio', { name: 'YAML' }).click();
  await panel.getByLabel('Manifest').fill(manifestOf('spare', { bridge: 'br-spare' }));
  await submitPanel(page, 'Apply');
  await expect(page.getByRole('heading', { name: 'spare', exact: true })).toBeVisible();
  await beforeDeleting?.();
  await confirm(page, 'Delete', 'Delete PortSecurity');
  return page.getByRole('listitem').filter({ hasText: 'PortSecurity deleted' });
}

test('a deletion reads enforced once the agent has confirmed it', async ({ page }) => {
  await expect(await addAndDeletePin(page, 'compute-1')).toContainText('Enforced');
});

test("a host's page tells of its disk, its shut ports, and flows that may remain", async ({
  page,
  demoUrl,
}, info) => {
  const [panel, name] = [panelOf(page), uniqueName('host')];
  await page.goto('/hosts');
  await page.getByRole('link', { name: 'New host' }).click();
  await panel.getByLabel('Name').fill(name);
  await panel.getByRole('button', { name: 'Add host' }).click();
  await expect(panel).toContainText(/[\da-f]{64}/);
  const [token = ''] = /[\da-f]{64}/.exec(await panel.innerText()) ?? [];
  await submitPanel(page, 'Done');
  await expect(page.getByText('Never connected')).toBeVisible();
  const hostPage = page.url();

  const toast = await addAndDeletePin(page, name, async () => {
    const agent = await connectAgent(demoUrl, token);
    const taps = [{ name: 'eth1', ifaceId: null, isUnguarded: true }];
    await agent.confirm('enforced', {
      diskProblem: 'The state cannot be saved: the disk is full.',
      bridges: [{ name: 'br-spare', isClosed: true, warnings: [], taps }],
      shutTaps: [{ name: 'vnet4', tap: 'vnet4', bridge: 'br-spare' }],
    });
    agent.cutOff();
  });
  await expect(toast).toContainText('may still hold the flows');
  await expect(toast).not.toContainText('Enforced');
  await page.screenshot({ path: info.outputPath('toast.png') });

  await page.goto(hostPage);
  await expect(page.getByRole('main')).toContainText('may still be in the switch: spare.');
  await expect(page.getByRole('main')).toContainText('the disk is full');
  await expect(cardOf(page, 'Shut TAPs').getByRole('row', { name: 'vnet4' })).toContainText(
    'no guard',
  );
  await expect(cardOf(page, 'Unguarded ports')).toContainText('eth1');
  await page.screenshot({ path: info.outputPath('host.png') });
  await expectAccessible(page);
  await confirm(page, 'Delete', 'Delete host');
  await expect(page).toHaveURL(pageAt('/hosts'));
});
