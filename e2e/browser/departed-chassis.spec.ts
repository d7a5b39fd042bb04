import { expect, expectAccessible, signInWithPassword } from './fixtures';
import { test } from './installation';
import { cardOf, confirm } from './locators';

test('a chassis that has left is shown, and an operator retires it', async ({
  page,
  installation: { url, lab, admin },
}) => {
  const network = await admin.createNetwork('10.0.0.0/24');
  const { id } = await admin.create('port', { network_id: network.id });
  await expect.poll(() => admin.status('interface', id)).toMatchObject({ state: 'applied' });
  const chassis = await lab.addSilentChassis('leaver');
  await chassis.bind(id);
  await signInWithPassword(page, url, 'admin');
  await page.goto('/hosts');
  await expect(cardOf(page, 'OVN chassis')).toContainText('leaver');

  await chassis.remove();
  const departed = cardOf(page, 'Chassis that have left OVN');
  await expect(departed.getByRole('row', { name: 'leaver' })).toContainText('1');
  await expectAccessible(page);
  await confirm(page, 'Retire leaver', 'Retire');
  await expect(departed).toBeHidden();
});
