import { beforeAll, expect, test } from 'vitest';

import { type Json, outcome } from '../../support/client';
import { ABSENT_ID, type Cast, createAny, idsOf } from './cast';

const MAC = 'fa:16:3e:00:00:01';
const OFF = { port_security_enabled: false };

function ips(...addresses: string[]) {
  return addresses.map((ip_address) => ({ ip_address }));
}

export function interfaces(cast: Cast) {
  let network: Json;
  let holder: Json;
  const tryPort = (attributes: object) =>
    cast.member.tryCreate('port', { network_id: network.id, ...attributes });
  const newPort = async (attributes: object = {}) => (await tryPort(attributes)).body.port;

  beforeAll(async () => {
    network = await cast.member.createNetwork('10.0.0.0/8', 'fd00::/64');
    holder = await newPort({ mac_address: MAC, fixed_ips: ips('10.0.0.5', 'fd00::5') });
  });

  test('a new one is down, in the default group, with an address of each family', async () => {
    expect(await newPort()).toMatchObject({
      status: 'DOWN',
      port_security_enabled: true,
      security_groups: idsOf(await cast.member.list('security_group', 'name=default')),
      fixed_ips: [
        { ip_address: expect.stringMatching(/^10\./) },
        { ip_address: expect.stringMatching(/^fd00:/) },
      ],
    });
    expect((await createAny(cast.member, 'port')).fixed_ips).toEqual([]);
  });

  test.each([{ security_groups: [] }, { security_groups: null }, OFF])(
    'one with %j is in no group',
    async (given) => expect((await newPort(given)).security_groups).toEqual([]),
  );

  test("port security defaults to the network's setting", async () => {
    const { id } = await cast.member.create('network', OFF);
    expect(await newPort({ network_id: id })).toMatchObject({ ...OFF, security_groups: [] });
  });

  test.each<[object, string]>([
    [{ security_groups: [ABSENT_ID, ABSENT_ID] }, '400 HTTPBadRequest'],
    [{ security_groups: ['default'] }, '400 HTTPBadRequest'],
    [{ security_groups: [ABSENT_ID] }, '404 SecurityGroupNotFound'],
    [{ ...OFF, security_groups: [ABSENT_ID] }, '400 PortSecurityAndIPRequiredForSecurityGroups'],
    [{ ...OFF, allowed_address_pairs: ips('10.0.0.9') }, '409 AddressPairAndPortSecurityRequired'],
    [{ allowed_address_pairs: ips('10.0.0.9', '10.0.0.9') }, '400 DuplicateAddressPairInRequest'],
    [{ allowed_address_pairs: [{ mac_address: MAC }] }, '400 AllowedAddressPairsMissingIP'],
    [
      { allowed_address_pairs: Array.from({ length: 11 }, (_, n) => ips(`10.0.1.${n}`)[0]) },
      '400 AllowedAddressPairExhausted',
    ],
    [{ mac_address: MAC.toUpperCase() }, '409 MacAddressInUse'],
    [{ mac_address: '01:00:5e:00:00:01' }, '400 HTTPBadRequest'],
    [{ fixed_ips: ips('10.0.0.5') }, '409 IpAddressAlreadyAllocated'],
    [{ fixed_ips: ips('FD00:0::5') }, '409 IpAddressAlreadyAllocated'],
    [{ fixed_ips: ips('192.0.2.1') }, '400 InvalidIpForNetwork'],
    [{ fixed_ips: ips('10.255.255.255') }, '400 InvalidIpForNetwork'],
    [{ fixed_ips: [{ subnet_id: ABSENT_ID }] }, '404 SubnetNotFound'],
    [{ extra_dhcp_opts: [{ opt_name: 'mtu', opt_value: '9000' }] }, '400 HTTPBadRequest'],
  ])('%j is %s', async (given, expected) => {
    expect(outcome(await tryPort({ name: 'refused', ...given }))).toBe(expected);
    expect(await cast.member.list('port', 'name=refused')).toEqual([]);
  });

  test('an address must lie in the subnet named with it', async () => {
    const fixed_ips = [{ subnet_id: network.subnets[1], ip_address: '10.0.0.6' }];
    expect(outcome(await tryPort({ fixed_ips }))).toBe('400 InvalidIpForSubnet');
  });

  test('a pool is used to its last address, and a freed one is used again', async () => {
    const { id: network_id } = await cast.member.createNetwork('10.0.0.0/30');
    const only = await newPort({ network_id });
    expect(outcome(await tryPort({ network_id }))).toBe('409 IpAddressGenerationFailure');
    await cast.member.delete('port', only.id);
    expect((await newPort({ network_id })).fixed_ips).toMatchObject(ips('10.0.0.2'));
  });

  test('an update that names a subnet keeps the address held there', async () => {
    const { id, fixed_ips } = await newPort();
    const change = { fixed_ips: [{ subnet_id: fixed_ips[0].subnet_id }] };
    expect((await cast.member.update('port', id, change)).fixed_ips).toEqual([fixed_ips[0]]);
  });

  test('stateful and stateless groups do not mix', async () => {
    const stateless = await cast.member.create('security_group', { stateful: false });
    const security_groups = [stateless.id, ...holder.security_groups];
    expect(outcome(await tryPort({ security_groups }))).toBe('409 SecurityGroupConflict');
  });

  test('pairs on the own MAC follow it to a new one, and no others do', async () => {
    const [moved, other] = ['fa:16:3e:aa:00:01', '00:00:5e:00:01:01'];
    const pair = (ip_address: string, mac_address: string) => ({ ip_address, mac_address });
    const kept = [pair('10.0.0.8', moved), pair('10.0.0.7', other)];
    const port = await newPort({
      allowed_address_pairs: [...ips('10.0.0.9', '10.0.0.8'), ...kept],
    });
    const after = await cast.member.update('port', port.id, { mac_address: moved });
    expect(after.allowed_address_pairs).toEqual([pair('10.0.0.9', moved), ...kept]);

    const named = { mac_address: port.mac_address, allowed_address_pairs: kept };
    expect(await cast.member.update('port', port.id, named)).toMatchObject(named);
  });

  test('port security goes off only together with the groups and pairs', async () => {
    const port = await newPort({ allowed_address_pairs: ips('10.0.0.9', '0.0.0.0/0') });
    const { mac_address } = port;
    expect(port.allowed_address_pairs).toEqual([
      { ip_address: '10.0.0.9', mac_address },
      { ip_address: '0.0.0.0/0', mac_address },
    ]);
    const turnOff = async (also: object) =>
      outcome(await cast.member.tryUpdate('port', port.id, { ...OFF, ...also }));
    expect(await turnOff({})).toBe('409 PortSecurityPortHasSecurityGroup');
    expect(await turnOff({ security_groups: [] })).toBe('409 AddressPairAndPortSecurityRequired');
    expect(await turnOff({ security_groups: [], allowed_address_pairs: [] })).toBe('200');
  });

  test.each([
    ['fixed_ips=ip_address=10.0.0.5', true],
    ['fixed_ips=ip_address=FD00:0::5', true],
    ['fixed_ips=ip_address=10.0.0.50', false],
    ['fixed_ips=ip_address_substr=0.0.5', true],
    ['fixed_ips=ip_address_substr=10_0', false],
    ['fixed_ips=ip_address_substr=%25', false],
    [`fixed_ips=ip_address=10.0.0.5&fixed_ips=subnet_id=${ABSENT_ID}`, false],
    [`mac_address=${MAC.toUpperCase()}`, true],
    [`security_groups=${ABSENT_ID}`, false],
    ['status=DOWN', true],
    ['status=ACTIVE', false],
  ])('?%s finds the interface: %s', async (query, isFound) => {
    expect(idsOf(await cast.member.list('port', query)).includes(holder.id)).toBe(isFound);
  });
}
