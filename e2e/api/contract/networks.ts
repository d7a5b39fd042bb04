import { expect, test } from 'vitest';

import { outcome } from '../../support/client';
import { ABSENT_ID, type Cast } from './cast';

function pools(...ranges: [string, string][]) {
  return { allocation_pools: ranges.map(([start, end]) => ({ start, end })) };
}

export function networks(cast: Cast) {
  const trySubnet = async (attributes: object) => {
    const { id } = await cast.member.createNetwork('10.9.0.0/24');
    const subnet = { network_id: id, cidr: '10.0.0.0/24', ip_version: 4, ...attributes };
    return cast.member.tryCreate('subnet', subnet);
  };

  test.each<[object, object]>([
    [
      { cidr: '10.0.0.77/24' },
      { cidr: '10.0.0.0/24', gateway_ip: '10.0.0.1', ...pools(['10.0.0.2', '10.0.0.254']) },
    ],
    [
      { cidr: 'fd00::/64', ip_version: 6 },
      { gateway_ip: 'fd00::', ...pools(['fd00::1', 'fd00::ffff:ffff:ffff:ffff']) },
    ],
    [{ gateway_ip: null }, { gateway_ip: null, ...pools(['10.0.0.1', '10.0.0.254']) }],
    [{ gateway_ip: '10.0.0.9' }, pools(['10.0.0.1', '10.0.0.8'], ['10.0.0.10', '10.0.0.254'])],
  ])('a subnet with %j takes its defaults', async (given, stored) => {
    expect((await trySubnet(given)).body.subnet).toMatchObject({ enable_dhcp: true, ...stored });
  });

  test.each<[object, string]>([
    [{ cidr: '10.9.0.128/25' }, '400 InvalidInput'],
    [{ cidr: '10.0.0.0' }, '400 InvalidInput'],
    [{ cidr: '127.0.0.0/24' }, '400 InvalidInput'],
    [{ ip_version: 6 }, '400 InvalidInput'],
    [{ gateway_ip: '10.0.0.255' }, '400 InvalidInput'],
    [pools(['10.0.0.1', '10.0.0.9']), '409 GatewayConflictWithAllocationPools'],
    [pools(['10.0.0.2', '10.0.1.9']), '400 OutOfBoundsAllocationPool'],
    [pools(['10.0.0.9', '10.0.0.2']), '400 InvalidAllocationPool'],
    [pools(['10.0.0.2', '10.0.0.9'], ['10.0.0.9', '10.0.0.12']), '409 OverlappingAllocationPools'],
    [{ ipv6_ra_mode: 'slaac' }, '400 HTTPBadRequest'],
    [{ network_id: ABSENT_ID }, '404 NetworkNotFound'],
  ])('a subnet with %j is %s', async (given, expected) => {
    expect(outcome(await trySubnet(given))).toBe(expected);
  });

  test('a network cannot be external', async () => {
    expect(outcome(await cast.admin.tryCreate('network', { 'router:external': true }))).toBe(
      '400 HTTPBadRequest',
    );
  });

  test('interfaces hold their network and subnet; without any, both go together', async () => {
    const { member } = cast;
    const { id, subnets } = await member.createNetwork('10.0.0.0/24');
    const port = await member.create('port', { network_id: id });
    expect(outcome(await member.tryDelete('network', id))).toBe('409 NetworkInUse');
    expect(outcome(await member.tryDelete('subnet', subnets[0]))).toBe('409 SubnetInUse');

    await member.delete('port', port.id);
    await member.delete('network', id);
    expect(await member.list('subnet', `network_id=${id}`)).toEqual([]);
  });
}
