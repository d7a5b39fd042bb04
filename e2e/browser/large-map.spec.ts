import { readFile } from 'node:fs/promises';

import { ingress, range } from '../support/client';
import { expect, expectAccessible } from './fixtures';
import { expectNoSidewaysScroll } from './policy-steps';
import { signInAt, test } from './two-projects';

test('a large map summarises and pages, and its export has everything', async ({ page, shop }) => {
  const ports = Array.from({ length: 999 }, (_, at) => range(1000 + 2 * at));
  const { id: port_group_id } = await shop.create('port_group', { name: 'many', ports });
  const { id } = await shop.create('security_group', { name: 'large' });
  const security_group_rules = [
    ingress(id, range(443)),
    ...Array.from({ length: 30 }, (_, at) =>
      ingress(id, { port_group_id, remote_ip_prefix: `10.0.${at}.0/24` }),
    ),
  ];
  await shop.ok('POST', '/v2.0/security-group-rules', { security_group_rules });
  await signInAt(page, `/projects/${shop.projectId}/security-groups/${id}`, shop);

  const card = page.getByRole('region', { name: 'Ingress coverage' });
  const row = (prefix: string) => card.getByRole('group', { name: `From ${prefix}` });
  await expect(card).toContainText('Sources 1-25 of 31');
  await expect(
    row('10.0.0.0/24').getByRole('button', { name: 'TCP 443 https, inherited' }),
  ).toBeVisible();
  await expectAccessible(page);

  await row('10.0.0.0/24').getByRole('button', { name: 'ports in 1000-' }).click();
  await expect(page).toHaveURL(/ingress-ports=1000-/);
  await expect(row('10.0.0.0/24').getByRole('button', { name: 'inherited' })).toHaveCount(0);
  await card.getByRole('button', { name: 'Narrower' }).click();
  await expect(card).toContainText('Sources 26-31 of 31');
  await expect(row('10.0.24.0/24')).toBeInViewport();
  const summary = row('10.0.29.0/24').getByRole('button', { name: 'ports in 1000-' });
  await summary.click();
  await expect(row('10.0.29.0/24').getByRole('button', { name: 'TCP 1000.' })).toBeVisible();
  await card.getByRole('button', { name: 'Reset zoom' }).click();
  await expect(row('10.0.29.0/24').getByRole('button', { name: '-2996' })).toBeVisible();

  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
  const download = page.waitForEvent('download');
  await card.getByRole('button', { name: 'Export' }).click();
  await page.getByRole('menuitem', { name: 'CSV' }).click();
  const lines = (await readFile(await (await download).path(), 'utf8')).trimEnd().split('\r\n');
  expect(lines).toHaveLength(1 + 1 + 30 * 999);
});
