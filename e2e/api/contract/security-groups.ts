import { expect, test } from 'vitest';

import { type Json, outcome } from '../../support/client';
import { type Cast, createAny, idsOf } from './cast';

const KIND = 'security_group';

function summary({ security_group_rules }: Json) {
  return security_group_rules
    .map((rule: Json) => `${rule.direction} ${rule.ethertype} ${rule.remote_group_id ?? 'any'}`)
    .sort();
}

export function securityGroups(cast: Cast) {
  test('a new group is stateful and open to egress, and its revision follows its rules', async () => {
    const { member } = cast;
    const group = await member.create(KIND);
    expect(group).toMatchObject({ name: '', stateful: true, shared: false });
    expect(summary(group)).toEqual(['egress IPv4 any', 'egress IPv6 any']);

    const rule = await member.addRule(group.id);
    await member.update('security_group_rule', rule.id, { protocol: 'udp' });
    await member.delete('security_group_rule', rule.id);
    expect((await member.show(KIND, group.id)).revision_number).toBe(4);
  });

  test('the default group admits its members, keeps its name, and comes back', async () => {
    const owner = await cast.admin.addAccount();
    const [group] = await owner.list(KIND, 'name=default');
    const { id } = group;
    expect(summary(group)).toEqual([
      'egress IPv4 any',
      'egress IPv6 any',
      `ingress IPv4 ${id}`,
      `ingress IPv6 ${id}`,
    ]);

    const other = await owner.create(KIND);
    const replies = [
      await owner.tryCreate(KIND, { name: 'DeFault' }),
      await owner.tryUpdate(KIND, other.id, { name: 'default' }),
      await owner.tryUpdate(KIND, id, { name: 'renamed' }),
      await owner.tryUpdate(KIND, id, { name: 'default', description: 'ours' }),
      await owner.tryDelete(KIND, id),
      await cast.admin.tryDelete(KIND, id),
    ];
    expect(replies.map(outcome)).toEqual([
      '409 SecurityGroupDefaultAlreadyExists',
      '409 SecurityGroupDefaultAlreadyExists',
      '409 SecurityGroupCannotUpdateDefault',
      '200',
      '409 SecurityGroupCannotRemoveDefault',
      '204',
    ]);
    const remade = idsOf(await owner.list(KIND, 'name=default'));
    expect(remade).toHaveLength(1);
    expect(remade).not.toContain(id);
  });

  test('a group with a member is neither deleted nor made stateless', async () => {
    const { member } = cast;
    const { id } = await member.create(KIND);
    const port = await createAny(member, 'port', { name: 'web-1', security_groups: [id] });

    const refused = await member.tryDelete(KIND, id);
    expect(outcome(refused)).toBe('409 SecurityGroupInUse');
    expect(refused.body.NeutronError.blockers).toEqual([
      { kind: 'interface', id: port.id, name: 'web-1' },
    ]);
    const flipped = await member.tryUpdate(KIND, id, { stateful: false });
    expect(outcome(flipped)).toBe('409 SecurityGroupInUse');

    await member.delete('port', port.id);
    expect(await member.update(KIND, id, { stateful: false })).toMatchObject({ stateful: false });
    await member.delete(KIND, id);
  });

  test('deleting a group deletes the rules that name it, and widens none', async () => {
    const { member } = cast;
    const [source, group] = [await member.create(KIND), await member.create(KIND)];
    await member.addRule(group.id, { remote_group_id: source.id });
    await member.addRule(source.id, { remote_group_id: source.id });
    await member.delete(KIND, source.id);
    expect(summary(await member.show(KIND, group.id))).toEqual(summary(group));
  });
}
