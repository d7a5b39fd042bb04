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
