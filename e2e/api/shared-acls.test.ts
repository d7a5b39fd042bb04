import { afterAll, beforeAll, expect, test } from 'vitest';

import { range } from '../support/client';
import { aclsOf, startWorld, type World } from '../support/world';

let world: World;

beforeAll(async () => void (world = await startWorld()));
afterAll(() => world?.stop());

test("an owner's change to a shared port group reaches every project's ACLs", async () => {
  const { lab, member: owner, server } = world;
  const target = await server.admin.addAccount();
  const { id } = await owner.create('port_group', { ports: [range(80)] });
  await owner.share('port_group', id, target.projectId);
  const ruleIds: string[] = [];
  for (const user of [owner, target]) {
    const group = await user.create('security_group');
    ruleIds.push((await user.addRule(group.id, { port_group_id: id })).id);
  }
  const matches = async () => (await Promise.all(ruleIds.map((id) => aclsOf(lab, id)))).flat();

  await owner.changePorts('add_ports', id, 443, [500, 600]);
  const ports = '(tcp.dst == {80, 443} || (tcp.dst >= 500 && tcp.dst <= 600))';
  await expect.poll(matches).toEqual(Array(2).fill(expect.stringContaining(ports)));
  await owner.changePorts('remove_ports', id, 80, 443, [500, 600]);
  await expect.poll(matches).toEqual([]);
});

test('the rules that go with a deleted remote group leave the switch too', async () => {
  const { lab, member } = world;
  const source = await member.create('security_group');
  const group = await member.create('security_group');
  const rule = await member.addRule(group.id, { remote_group_id: source.id });
  await expect.poll(() => aclsOf(lab, rule.id)).toHaveLength(1);

  await member.delete('security_group', source.id);
  await expect.poll(() => aclsOf(lab, rule.id)).toEqual([]);
});
