import { app, listOf } from '../support/kubernetes';
import { expect, expectAccessible, test } from './fixtures';
import { cardOf, confirm, panelOf, submitPanel, uniqueName } from './locators';

test("the demo's cluster shows its path, and leads from a managed rule back to itself", async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront member');
  await page.getByRole('link', { name: 'Load balancers' }).click();
  await page.getByRole('link', { name: 'prod-1', exact: true }).click();
  const path = cardOf(page, 'Path of a request');
  await expect(path.getByRole('link', { name: /^k8s-prod-1-traffic-/ })).toHaveCount(1);
  await expect(cardOf(page, 'Backend ports')).toContainText('3 needed, 1,109 open');
  await expect(cardOf(page, 'Backend rules')).toContainText(
    'Now1 ruleWith a group per balancer3 rules',
  );
  await expectAccessible(page);

  await path.getByRole('link', { name: 'nodes' }).click();
  await expect(page.getByRole('button', { name: /^Edit rule: .*31223-32331/ })).toBeDisabled();
  await page.getByRole('link', { name: 'Managed by a cluster' }).click();
  await path.getByRole('link', { name: 'shop/catalogue' }).click();
  await expect(cardOf(page, 'Needed ports')).toContainText('TCP 31223shop/catalogue');
  await expect(page.getByText('The load balancer must proxy')).toBeVisible();
  await expectAccessible(page);
});

test('a cluster is made, given balancers both ways, narrowed and deleted', async ({
  page,
  signInAs,
}) => {
  await signInAs('Payments member');
  const panel = panelOf(page);
  const ports = cardOf(page, 'Backend ports');
  await page.goto('/load-balancers?panel=new');
  await panel.getByLabel('Name', { exact: true }).fill(uniqueName('cluster'));
  await panel.getByLabel('Network').selectOption({ label: 'ledger' });
  await panel.getByRole('checkbox', { name: 'db-1' }).check();
  await submitPanel(page, 'Create cluster');

  await page.getByRole('link', { name: 'Apply manifests' }).click();
  const manifests = panel.getByRole('textbox', { name: 'Manifests' });
  await manifests.fill(listOf(app('web', 31223, { 'inbound-cidrs': '10.0.0.0/33' })));
  await expect(panel).toContainText(
    /Ingress shop\/web: .*inbound-cidrs: "10.0.0.0\/33" is not a CIDR/,
  );
  const buffer = Buffer.from(`\ufeff${listOf(app('web', 31223), { kind: 'Secret' })}`, 'utf16le');
  await panel
    .getByLabel('Or read a file')
    .setInputFiles({ name: 'shop.yaml', mimeType: 'text/yaml', buffer });
  await expect(panel).toContainText('Creates shop/web');
  await expect(panel).toContainText('Secret default/: this kind has no bearing');
  await submitPanel(page, 'Apply');

  await page.getByRole('link', { name: 'New load balancer' }).click();
  await panel.getByLabel('Name', { exact: true }).fill('mail');
  await panel.getByLabel('Listeners').fill('465:32331');
  await panel.getByLabel('Sources').fill('192.0.2.0/24');
  await expect(panel).toContainText('32331');
  await submitPanel(page, 'Create load balancer');
  await expect(ports).toContainText('2 needed, 1,109 open');

  await confirm(page, 'Switch to exact…', 'Switch to exact');
  await expect(ports).toContainText('2 needed, 2 open');
  await page.getByRole('main').getByRole('link', { name: 'Settings' }).click();
  await panel.getByRole('switch', { name: 'Share one backend group' }).click();
  await expectAccessible(page);
  await submitPanel(page, 'Save');
  await expect(cardOf(page, 'Backend rules')).toContainText('Now2 rules');

  await confirm(page, 'Delete', 'Delete cluster');
  await expect(page.getByText('No clusters yet')).toBeVisible();
});
