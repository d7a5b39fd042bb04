import { expect, test } from 'vitest';

import { provider, unique } from '../../binding/rack';
import { type Client, outcome } from '../../support/client';
import { enrolHost } from '../../support/hosts';
import type { Cast } from './cast';

export function sharedNetworks(cast: Cast) {
  test('only operators set or see a segment, and no two networks have the same', async () => {
    const { admin, member } = cast;
    const physnet = unique('physnet');
    const given = { ...provider('vlan', physnet, '7'), project_id: member.projectId };
    const { id, ...shown } = await admin.create('network', given);
    expect(shown).toMatchObject(provider('vlan', physnet, 7));
    expect(
      await admin.list(
        'network',
        `provider:physical_network=${physnet}&provider:segmentation_id=7`,
      ),
    ).toMatchObject([{ id }]);
    const told = [await member.show('network', id), await member.ok('GET', '/api/v1/activity')];
    expect(JSON.stringify(told)).not.toContain(physnet);

    await admin.create('network', provider('flat', physnet));
    await admin.create('network', provider('vxlan', undefined, 7));
    const attempts = [
      ['403 PolicyNotAuthorized', member.tryCreate('network', provider('flat', 'other'))],
      ['403 PolicyNotAuthorized', member.call('GET', '/v2.0/networks?provider:network_type=vlan')],
      ['409 VlanIdInUse', admin.tryCreate('network', provider('vlan', physnet, 7))],
      ['409 FlatNetworkInUse', admin.tryCreate('network', provider('flat', physnet))],
      ['409 TunnelIdInUse', admin.tryCreate('network', provider('vxlan', undefined, 7))],
      ['400 InvalidInput', admin.tryCreate('network', provider('vlan', physnet, 4095))],
      ['400 InvalidInput', admin.tryCreate('network', provider('vlan', undefined, 8))],
      ['400 InvalidInput', admin.tryCreate('network', provider('geneve', physnet))],
      ['400 HTTPBadRequest', admin.tryCreate('network', provider('flat', 'a:b,c'))],
      ['400 HTTPBadRequest', admin.tryUpdate('network', id, provider('vlan', physnet, 8))],
    ] as const;
    for (const [expected, attempt] of attempts) expect(outcome(await attempt)).toBe(expected);
  });

  test('a host is among the agents, and not alive before its agent has reported', async () => {
    const { id, name: host } = await enrolHost(cast.admin, unique('host'));
    const agent = await cast.admin.show('agent', id);
    expect(agent).toMatchObject({ host, agent_type: 'Open vSwitch agent', alive: false });
    expect(await cast.admin.list('agent', `host=${host}`)).toEqual([agent]);
  });

  test('a project attaches to a network that is shared with it, and can do no more', async () => {
    const owner = cast.member;
    const borrower = await cast.admin.addAccount();
    const { id: network_id, subnets } = await owner.createNetwork('10.0.0.0/24');
    const theirs = await owner.create('port', { network_id });
    const attach = (given: object = {}) => borrower.tryCreate('port', { network_id, ...given });
    expect(outcome(await attach())).toBe('404 NetworkNotFound');

    const share = await owner.share('network', network_id, borrower.projectId);
    expect(await borrower.list('network', 'shared=true')).toMatchObject([{ id: network_id }]);
    expect(await borrower.list('subnet')).toMatchObject([{ id: subnets[0] }]);
    const { port } = (await attach({ name: 'secret' })).body;
    const [ownDefault] = await borrower.list('security_group', 'name=default');
    expect(port).toMatchObject({
      project_id: borrower.projectId,
      security_groups: [ownDefault.id],
    });
    expect(await borrower.list('port')).toMatchObject([{ id: port.id }]);
    expect(await owner.list('port', `network_id=${network_id}`)).toMatchObject([{ id: theirs.id }]);
    const { mac_address, fixed_ips } = port;
    await borrower.update('port', port.id, { mac_address, fixed_ips, port_security_enabled: true });

    const posing = [
      { mac_address: '02:00:00:00:00:01' },
      { fixed_ips: [{ ip_address: '10.0.0.1' }] },
      { fixed_ips: [] },
      { allowed_address_pairs: [{ ip_address: '0.0.0.0/0' }] },
      { port_security_enabled: false, security_groups: [] },
    ];
    const forbidden = await Promise.all([
      ...posing.flatMap((given) => [attach(given), borrower.tryUpdate('port', port.id, given)]),
      borrower.tryUpdate('network', network_id, { name: 'mine' }),
      borrower.tryDelete('subnet', subnets[0]),
      borrower.tryCreate('subnet', { network_id, cidr: '10.1.0.0/24', ip_version: 4 }),
      owner.tryUpdate('network', network_id, { shared: true }),
    ]);
    expect(new Set(forbidden.map(outcome))).toEqual(new Set(['403 PolicyNotAuthorized']));

    const held = [
      await owner.tryDelete('rbac_policy', share.id),
      await owner.tryDelete('network', network_id),
    ];
    expect(held.map(outcome)).toEqual(['409 RbacPolicyInUse', '409 NetworkInUse']);
    const told = [held, await owner.ok('GET', '/api/v1/activity')];
    expect(JSON.stringify(told)).not.toContain(port.id);
    await borrower.delete('port', port.id);
    await owner.delete('rbac_policy', share.id);
    expect(await borrower.list('network')).toEqual([]);
  });

  test("a borrower cannot shed its last address, nor be dealt a neighbour's pair", async () => {
    const { admin, member: owner } = cast;
    const borrower = await admin.addAccount();
    const { id: network_id } = await owner.createNetwork('10.0.0.0/29');
    await owner.share('network', network_id, borrower.projectId);
    const at = (...hosts: (number | string)[]) => hosts.map((n) => ({ ip_address: `10.0.0.${n}` }));
    const paired = await admin.create('port', {
      network_id,
      project_id: borrower.projectId,
      fixed_ips: [],
      allowed_address_pairs: at(2),
    });
    const shed = await borrower.tryUpdate('port', paired.id, { allowed_address_pairs: [] });
    expect(outcome(shed)).toBe('403 PolicyNotAuthorized');

    const allowed_address_pairs = [...at(4, '5/32'), { ip_address: '0.0.0.0/0' }];
    await owner.create('port', { network_id, fixed_ips: at(3), allowed_address_pairs });
    expect((await borrower.create('port', { network_id })).fixed_ips).toMatchObject(at(6));
    const another = await borrower.tryCreate('port', { network_id });
    expect(outcome(another)).toBe('409 IpAddressGenerationFailure');
  });

  test('the two sides of a shared network learn nothing of each other', async () => {
    const [owner, borrower] = [await cast.admin.addAccount(), await cast.admin.addAccount()];
    const { id: network_id } = await owner.createNetwork('10.0.0.0/24');
    await owner.share('network', network_id, borrower.projectId);
    const attach = (client: Client) => client.create('port', { network_id, name: unique('vm') });
    const [own, borrowed] = [await attach(owner), await attach(borrower)];
    const [path, down] = [`/v2.0/networks/${network_id}`, { network: { admin_state_up: false } }];
    const toldOwner = [
      await owner.ok('PUT', `${path}?dry_run=true`, down),
      await owner.ok('PUT', path, down),
      await owner.ok('PUT', path, { network: { admin_state_up: true } }),
    ];
    const pages = [
      'activity',
      'findings',
      'reachability',
      'search?q=vm',
      'who-can-reach?ports=all',
    ];
    const read = (client: Client) =>
      Promise.all(pages.map((p) => client.ok('GET', `/api/v1/${p}`)));
    for (const [told, mine, theirs] of [
      [JSON.stringify([toldOwner, await read(owner)]), own, borrowed],
      [JSON.stringify(await read(borrower)), borrowed, own],
    ]) {
      expect(told).toContain(mine.name);
      for (const key of ['id', 'name', 'mac_address']) expect(told).not.toContain(theirs[key]);
    }
  });

  test('`shared` is a share with every project, which lasts while another uses it', async () => {
    const { admin, member } = cast;
    const { id, shared } = await admin.create('network', { shared: true });
    expect([shared, (await member.show('network', id)).shared]).toEqual([true, true]);
    const attach = () => member.tryCreate('port', { network_id: id });
    expect(outcome(await attach())).toBe('403 PolicyNotAuthorized');

    await admin.create('subnet', { network_id: id, cidr: '10.0.0.0/24', ip_version: 4 });
    const { port } = (await attach()).body;
    const unshare = () => admin.tryUpdate('network', id, { shared: false });
    expect(outcome(await unshare())).toBe('409 RbacPolicyInUse');
    await member.delete('port', port.id);
    expect((await unshare()).body.network.shared).toBe(false);
    expect(outcome(await attach())).toBe('404 NetworkNotFound');
  });
}
