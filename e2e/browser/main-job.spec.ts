import { portsReached } from '../support/packets';
import { expect } from './fixtures';
import { addGuest, expectEnforced, test } from './installation';
import { acceptWarnings, panelOf, submitPanel } from './locators';
import { openObject, ruleEditor } from './policy-steps';

const PORTS = [79, 80, 443, 499, 500, 600, 601, 8080];

test('a port group made in the browser decides real packets', async ({
  page,
  installation: { admin, lab },
  signInWith,
}) => {
  const member = await admin.addAccount();
  const network = await member.createNetwork('10.0.0.0/24');
  const [web, clients] = await Promise.all(
    ['web', 'clients'].map((name) => member.create('security_group', { name })),
  );
  const host = (name: string, ip_address: string, group: { id: string }) =>
    addGuest(lab, member, {
      network_id: network.id,
      name,
      fixed_ips: [{ ip_address }],
      security_groups: [group.id],
    });
  const server = await host('server', '10.0.0.10', web);
  const inside = await host('inside', '10.0.0.20', clients);
  const outside = await host('outside', '10.0.0.130', clients);
  await server.guest.listen({ tcp: PORTS });

  async function expectOpen(ports: number[]) {
    const reached = [inside, outside].map(({ guest }) => portsReached(guest, server.v4, PORTS));
    expect(await Promise.all(reached), 'from inside the prefix, and outside').toEqual([ports, []]);
  }
  async function fillPorts(action: 'Add ports' | 'Remove ports', ports: string) {
    await page.getByRole('link', { name: action }).click();
    await panelOf(page).getByLabel('Ports').fill(ports);
  }

  await signInWith(member);
  await page.goto('/port-groups?panel=new');
  await panelOf(page).getByLabel('Name').fill('services');
  await panelOf(page).getByLabel('Ports').fill('80, 443, 500-600');
  await submitPanel(page, 'Create port group');
  await expectOpen([]);

  await openObject(page, 'security-groups', 'web');
  const editor = ruleEditor(page);
  await editor.open();
  await editor.choose('ports', 'services');
  await editor.source.fill('10.0.0.0/25');
  await expect(editor.impact).toContainText('Opens TCP 80, 443, 500-600 from 10.0.0.0/25');
  await editor.save();
  await expectEnforced(page, 'Rule saved');
  await expectOpen([80, 443, 500, 600]);

  await openObject(page, 'port-groups', 'services');
  await fillPorts('Add ports', '8080');
  await submitPanel(page, 'Add ports');
  await expectEnforced(page, 'Ports added');
  await expectOpen([80, 443, 500, 600, 8080]);

  await fillPorts('Remove ports', '80');
  await submitPanel(page, 'Remove ports');
  await expectEnforced(page, 'Ports removed');
  await expectOpen([443, 500, 600, 8080]);

  await fillPorts('Remove ports', '443, 500-600, 8080');
  await acceptWarnings(page);
  await submitPanel(page, 'Remove ports');
  await expectEnforced(page, 'Ports removed');
  await expectOpen([]);
});

test('leaving a group is not called enforced while a chassis that trusted it lags', async ({
  page,
  installation: { admin, lab },
  signInWith,
}) => {
  const member = await admin.addAccount();
  const { id: network_id } = await member.createNetwork('10.1.0.0/24');
  const [web, db] = await Promise.all(
    ['web', 'db'].map((name) => member.create('security_group', { name })),
  );
  await member.addRule(db.id, { remote_group_id: web.id });
  await addGuest(lab, member, { network_id, name: 'front', security_groups: [web.id] });
  const far = await member.create('port', { network_id, security_groups: [db.id] });
  await expect.poll(() => member.status('interface', far.id)).toMatchObject({ state: 'applied' });
  const silent = await lab.addSilentChassis();
  await silent.bind(far.id);

  await signInWith(member);
  await openObject(page, 'interfaces', 'front');
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await panelOf(page).getByRole('checkbox', { name: 'web' }).uncheck();
  await submitPanel(page, 'Save');
  const toast = page.getByRole('listitem').filter({ hasText: 'Interface saved' });
  await expect(toast).toContainText('waiting for chassis silent');

  await silent.remove();
  await expect(toast).toContainText('ovn-controller has stopped on silent');
  await admin.ok('DELETE', '/api/v1/chassis/silent');
  await expect(toast).toContainText('Enforced');
});
