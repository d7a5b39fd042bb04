import { describe, expect, test } from 'vitest';

import { ingress, outcome, pathOf, range } from '../../support/client';
import { USES } from '../uses';
import { ABSENT_ID, type Cast, idsOf } from './cast';

const SHARE = 'rbac_policy';
const FORBIDDEN = '403 PolicyNotAuthorized';
const NEEDED = '409 RbacPolicyInUse';

export function sharing(cast: Cast) {
  const shareNew = async (kind: string) => {
    const { id } = await cast.member.create(kind);
    return { id, share: await cast.member.share(kind, id, cast.neighbour.projectId) };
  };

  describe.each(['port_group', 'security_group', 'address_group'])('a shared %s', (kind) => {
    test('exists for its target and nobody else, until the share is revoked', async () => {
      const { admin, member, neighbour, stranger } = cast;
      const { id, share } = await shareNew(kind);
      expect(await neighbour.show(kind, id)).toMatchObject({ shared: true });
      expect(idsOf(await neighbour.list(kind, 'shared=true'))).toContain(id);
      expect(idsOf(await stranger.list(kind))).not.toContain(id);
      expect((await stranger.call('GET', `${pathOf(kind)}/${id}`)).status).toBe(404);
      for (const viewer of [member, admin]) {
        expect((await viewer.show(kind, id)).shared).toBe(kind === 'port_group');
      }

      await member.delete(SHARE, share.id);
      expect((await member.show(kind, id)).shared).toBe(false);
      expect((await neighbour.call('GET', `${pathOf(kind)}/${id}`)).status).toBe(404);
    });

    test('cannot be changed or shared onwards by its target', async () => {
      const { member, neighbour, stranger } = cast;
      const { id, share } = await shareNew(kind);
      const before = await member.show(kind, id);
      const onwards = { ...share, id: undefined, project_id: undefined, tenant_id: undefined };
      const target = { target_project: stranger.projectId, target_tenant: undefined };
      const replies = [
        await neighbour.tryUpdate(kind, id, { name: 'taken' }),
        await neighbour.tryDelete(kind, id),
        await neighbour.call('PUT', `${pathOf(kind)}/${id}/tags/taken`),
        await neighbour.tryCreate(SHARE, { ...onwards, ...target }),
        await neighbour.call('GET', `${pathOf(SHARE)}/${share.id}`),
        await neighbour.tryUpdate(SHARE, share.id, target),
        await neighbour.tryDelete(SHARE, share.id),
      ];
      expect(replies.map(outcome)).toEqual([
        kind === 'address_group' ? '404 HTTPNotFound' : FORBIDDEN,
        FORBIDDEN,
        FORBIDDEN,
        '400 InvalidInput',
        ...Array(3).fill('404 RbacPolicyNotFound'),
      ]);
      expect(await member.show(kind, id)).toEqual(before);
      expect(await neighbour.list(SHARE, `object_id=${id}`)).toEqual([]);
    });

    test('takes its shares with it', async () => {
      const { id, share } = await shareNew(kind);
      expect(await cast.member.list(SHARE, `object_id=${id}`)).toEqual([share]);
      await cast.member.delete(kind, id);
      expect(await cast.admin.list(SHARE, `object_id=${id}`)).toEqual([]);
    });
  });

  test.each(USES)('using $title holds the share that covers it', async (use) => {
    const { admin, member, neighbour, stranger } = cast;
    const { id, share } = await shareNew(use.kind);
    const uninvited = await stranger.tryCreate(use.by, await use.prepare(stranger, id));
    expect(outcome(uninvited)).toBe(use.notFound);
    const user = await neighbour.create(use.by, await use.prepare(neighbour, id));

    const revoked = await member.tryDelete(SHARE, share.id);
    expect(outcome(revoked)).toBe(NEEDED);
    expect(revoked.body.NeutronError).toMatchObject({
      message: expect.stringContaining('in use by 1 object in other projects.'),
      blockers: [],
    });
    expect((await admin.tryDelete(SHARE, share.id)).body.NeutronError.blockers).toHaveLength(1);
    const moved = await member.tryUpdate(SHARE, share.id, { target_project: stranger.projectId });
    expect(outcome(moved)).toBe(NEEDED);
    expect(outcome(await member.tryDelete(use.kind, id))).toBe(use.inUse);
    expect(await member.show(SHARE, share.id)).toEqual(share);

    const everyone = await admin.share(use.kind, id, '*');
    await member.delete(SHARE, share.id);
    expect(outcome(await admin.tryDelete(SHARE, everyone.id))).toBe(NEEDED);
    await admin.update(SHARE, everyone.id, { target_project: neighbour.projectId });
    await neighbour.delete(use.by, user.id);
    await admin.delete(SHARE, everyone.id);
  });

  test("a target reads a group's entries and rules, and changes none", async () => {
    const { member, neighbour } = cast;
    const [ports, addresses] = [await shareNew('port_group'), await shareNew('address_group')];
    const { id } = await shareNew('security_group');
    const unshared = await member.create('port_group');
    const rule = await member.addRule(id, { port_group_id: unshared.id });
    await member.changePorts('add_ports', ports.id, 80);

    expect((await neighbour.show('port_group', ports.id)).ports).toEqual([range(80)]);
    expect((await neighbour.show('security_group', id)).security_group_rules).toContainEqual(rule);
    expect(await neighbour.list('security_group_rule', `id=${rule.id}`)).toEqual([rule]);
    expect(await neighbour.list('port_group', `id=${unshared.id}`)).toEqual([]);

    const entries = `/v2.0/address-groups/${addresses.id}`;
    const replies = [
      await neighbour.changePorts('add_ports', ports.id, 22),
      await neighbour.changePorts('remove_ports', ports.id, 80),
      await neighbour.call('PUT', `${entries}/add_addresses`, { addresses: ['10.0.0.0/8'] }),
      await neighbour.call('PUT', `${entries}/remove_addresses`, { addresses: [] }),
      await neighbour.tryCreate('security_group_rule', ingress(id)),
      await neighbour.tryUpdate('security_group_rule', rule.id, { protocol: 'udp' }),
      await neighbour.tryDelete('security_group_rule', rule.id),
    ];
    expect(replies.map(outcome)).toEqual(Array(7).fill(FORBIDDEN));
  });

  test('only an operator shares with every project', async () => {
    const { admin, member, stranger } = cast;
    const { id, share } = await shareNew('port_group');
    await expect(member.share('port_group', id, '*')).rejects.toThrow('PolicyNotAuthorized');
    const everyone = { target_project: '*' };
    expect(outcome(await member.tryUpdate(SHARE, share.id, everyone))).toBe(FORBIDDEN);

    await admin.update(SHARE, share.id, everyone);
    expect(await stranger.show('port_group', id)).toMatchObject({ shared: true });
    await admin.delete(SHARE, share.id);
  });

  test("an operator's share of another project's object is for operators to change", async () => {
    const { admin, member, neighbour, stranger } = cast;
    const { id } = await member.create('port_group');
    const share = await admin.share('port_group', id, neighbour.projectId);
    expect(share.project_id).toBe(admin.projectId);
    expect(await member.list(SHARE, `object_id=${id}`)).toEqual([]);

    const colleague = await admin.addAccount('member', admin.account);
    const moved = await colleague.tryUpdate(SHARE, share.id, {
      target_project: stranger.projectId,
    });
    expect(outcome(moved)).toBe(FORBIDDEN);

    await member.addRule((await member.create('security_group')).id, { port_group_id: id });
    await admin.delete(SHARE, share.id);
  });

  test('a target is named by either key, and by id or name', async () => {
    const { member, neighbour, stranger } = cast;
    const { id, share } = await shareNew('port_group');
    const target = neighbour.projectId;
    expect(share).toMatchObject({ target_project: target, target_tenant: target });

    const older = await member.create(SHARE, {
      object_type: 'port_group',
      object_id: id,
      action: 'access_as_shared',
      target_tenant: stranger.account.projectName,
    });
    expect(older.target_tenant).toBe(stranger.projectId);
    expect(older).not.toHaveProperty('target_project');
    const repeat = await member.tryUpdate(SHARE, older.id, { target_tenant: target });
    expect(outcome(repeat)).toBe('409 DuplicateRbacPolicy');
  });

  test.each([
    [{}, '409 DuplicateRbacPolicy'],
    [{ action: 'access_as_external' }, '400 InvalidActionForType'],
    [{ object_type: 'network' }, '400 InvalidInput'],
    [{ object_type: 'address_group' }, '400 InvalidInput'],
    [{ object_id: ABSENT_ID }, '400 InvalidInput'],
    [{ target_project: ABSENT_ID }, '400 InvalidInput'],
    [{ target_project: undefined }, '400 HTTPBadRequest'],
    [{ target_tenant: 'another' }, '400 HTTPBadRequest'],
  ])('a second share with %j is %s', async (change, expected) => {
    const { object_type, object_id, action, target_project } = (await shareNew('port_group')).share;
    const second = { object_type, object_id, action, target_project, ...change };
    expect(outcome(await cast.member.tryCreate(SHARE, second))).toBe(expected);
  });

  test("the owner's own use holds no share, even one with itself", async () => {
    const { member } = cast;
    const { id } = await member.create('port_group');
    const share = await member.share('port_group', id, member.projectId);
    await member.addRule((await member.create('security_group')).id, { port_group_id: id });
    expect(outcome(await member.tryDelete(SHARE, share.id))).toBe('204');
  });
}
