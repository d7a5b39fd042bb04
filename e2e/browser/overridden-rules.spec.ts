import { addPolicy, allow, deny, pass } from '../support/operator-policies';
import { expect, expectAccessible } from './fixtures';
import { ruleEditor, ruleRows } from './policy-steps';
import { signInAt, test } from './two-projects';

const tcp = (min: number, max = min) => ({
  protocol: 'tcp',
  port_range_min: min,
  port_range_max: max,
});

test('a member sees what a policy overrides: on the map, in the table, and while typing', async ({
  page,
  admin,
  shop,
}) => {
  const group = await shop.create('security_group', { name: 'web' });
  await shop.create('security_group_rule', {
    security_group_id: group.id,
    direction: 'ingress',
    ...tcp(20, 25),
  });
  const hostile = await admin.create('address_group', {
    name: 'hostile',
    addresses: ['198.51.100.0/24'],
  });
  const rules = [
    deny({ remote_address_group_id: hostile.id }),
    allow({ ...tcp(9100), remote_ip_prefix: '10.9.0.0/24' }),
    pass({ ...tcp(22), remote_ip_prefix: '10.0.0.0/8' }),
    deny(tcp(22)),
    deny({ ...tcp(25), remote_ip_prefix: '192.0.2.0/24' }),
  ];
  await addPolicy(admin, rules, { name: 'baseline', project_id: shop.projectId });
  await signInAt(page, `/projects/${shop.projectId}/security-groups/${group.id}`, shop);

  const map = page.getByRole('region', { name: 'Ingress coverage' });
  const mark = (row: string, name: string) =>
    map.getByRole('group', { name: `From ${row}` }).getByRole('button', { name });
  const anywhere = 'Anywhere, IPv4, except address group hostile';
  await mark(anywhere, 'TCP 22 ssh, overridden').hover();
  await expect(page.getByRole('tooltip')).toContainText('Denied by operator policy baseline');
  await expect(mark(anywhere, 'TCP 25 smtp, partly overridden')).toBeVisible();
  await expect(mark('10.0.0.0/8', 'TCP 22 ssh. Allow TCP 20-25')).toBeVisible();
  await expect(
    mark('10.9.0.0/24, IPv4, allowed by operator policy baseline', 'TCP 9100'),
  ).toBeVisible();
  await expect(map.getByRole('list', { name: 'Legend' })).toContainText(
    'Overridden by an operator',
  );
  await expect(ruleRows(page, 'TCP 20-25')).toContainText(
    'Operator policy baseline denies TCP 22, except from 10.0.0.0/8.',
  );
  await page.mouse.move(0, 0);
  await expectAccessible(page);

  await map.getByRole('button', { name: 'Show as table' }).click();
  await expect(map.getByRole('row', { name: 'TCP 22 ssh overridden' })).toContainText(
    'Denied by operator policy baseline',
  );

  const editor = ruleEditor(page);
  await editor.open();
  await editor.ports.fill('22');
  await editor.source.fill('203.0.113.0/24');
  await expect(editor.summary).toContainText('Operator policy baseline denies TCP 22.');
  await expect(editor.summary).toContainText('This rule would have no effect.');
  await editor.ports.fill('80');
  await expect(editor.summary).not.toContainText('baseline');
});
