import { portsReached } from '../support/packets';
import { expect, expectAccessible } from './fixtures';
import { addGuest, expectEnforced, test } from './installation';
import { cardOf, confirm, openDialog, panelOf, submitPanel } from './locators';
import { openObject, ruleEditor } from './policy-steps';

const PORTS = [6443, 9090, 10250];

test('a shared port group follows its owner, and stays shared while it is needed', async ({
  page,
  installation: { admin, lab },
  signInWith,
}) => {
  const [owner, target] = await Promise.all([admin.addAccount(), admin.addAccount()]);
  const { projectName } = target.account;
  const ports = [{ port_range_min: 6443, port_range_max: 6443 }];
  const portGroup = await owner.create('port_group', { name: 'control-plane', ports });
  const network = await target.createNetwork('10.0.0.0/24');
  const nodes = await target.create('security_group', { name: 'payment-nodes' });
  const [server, client] = await Promise.all([
    addGuest(lab, target, { network_id: network.id, name: 'node', security_groups: [nodes.id] }),
    addGuest(lab, target, { network_id: network.id, name: 'caller' }),
  ]);
  await server.guest.listen({ tcp: PORTS });
  const reached = () => portsReached(client.guest, server.v4, PORTS);
  const revoke = () => confirm(page, `Revoke the share with ${projectName}`, 'Stop sharing');
  const portGroupPage = `/port-groups/${portGroup.id}`;

  await test.step('the owner shares it', async () => {
    await signInWith(owner);
    await page.goto(portGroupPage);
    const dialog = await openDialog(page, 'Share');
    await expect(dialog.getByLabel('Share with every project')).toBeDisabled();
    await dialog.getByLabel('Project', { exact: true }).fill(projectName);
    await submitPanel(page, 'Share');
    await expect(cardOf(page, 'Sharing')).toContainText(projectName);
    expect(await reached()).toEqual([]);
  });

  await test.step('the target finds it, cannot change it, and uses it', async () => {
    await signInWith(target);
    await page.goto('/port-groups');
    await page.getByRole('link', { name: 'Shared with me' }).click();
    await page.getByRole('link', { name: 'control-plane', exact: true }).click();
    await expect(cardOf(page, 'Sharing')).toContainText(owner.account.projectName);
    await expect(page.getByRole('button', { name: 'Add ports' })).toBeDisabled();

    await openObject(page, 'security-groups', 'payment-nodes');
    const editor = ruleEditor(page);
    await editor.open();
    await editor.choose('ports', 'control-plane');
    await editor.source.fill('10.0.0.0/24');
    await editor.save();
    await expectEnforced(page, 'Rule saved');
    expect(await reached()).toEqual([6443]);
  });

  await test.step('the owner cannot revoke it, and sees its use only as a count', async () => {
    await signInWith(owner);
    await page.goto(portGroupPage);
    await expect(await revoke()).toContainText('in use by 1 object in other projects');
    await expect(page.locator('body')).not.toContainText('payment-nodes');
    await expectAccessible(page);
    await page.reload();
  });

  await test.step("packets follow the owner's changes", async () => {
    for (const [action, typed, saved, open] of [
      ['Add ports', '10250', 'Ports added', [6443, 10250]],
      ['Remove ports', '6443', 'Ports removed', [10250]],
    ] as const) {
      await page.getByRole('link', { name: action }).click();
      await panelOf(page).getByLabel('Ports').fill(typed);
      await submitPanel(page, action);
      await expectEnforced(page, saved);
      expect(await reached()).toEqual(open);
    }
  });

  await test.step('once the rule is gone, the share can go too', async () => {
    const [rule] = await target.list('security_group_rule', `port_group_id=${portGroup.id}`);
    await target.delete('security_group_rule', rule.id);
    await revoke();
    await expect(cardOf(page, 'Sharing')).toContainText('Not shared with any project');
    expect(await target.list('port_group')).toEqual([]);
  });
});
