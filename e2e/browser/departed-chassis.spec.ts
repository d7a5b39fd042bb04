import { expect, expectAccessible, signInWithPassword } from './fixtures';
import { addGuest, test } from './installation';
import { cardOf, confirm } from './locators';

test('a chassis that has left is shown, and an operator retires it', async ({
  page,
  installation: { url, lab, admin },
}) => {
  const network = await admin.createNetwork('10.0.0.0/24');
  await addGuest(lab, admin, { network_id: network.id });
  await signInWithPassword(page, url, 'admin', 'admin');
  await page.goto('/hosts');
  await expect(cardOf(page, 'OVN chassis')).toContainText('lab');

  await lab.hypervisor().exitController();
  const departed = cardOf(page, 'Chassis that have left OVN');
  await expect(departed.getByRole('row', { name: 'lab' })).toContainText('1');
  await expectAccessible(page);
  await confirm(page, 'Retire lab', 'Retire');
  await expect(departed).toBeHidden();
  await lab.hypervisor().startDaemon('controller');
});
