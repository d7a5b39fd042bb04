import { expect, test } from 'vitest';

import { ingress, outcome, range, type Reply } from '../../support/client';
import { type Cast, createAny } from './cast';

const BODY_BYTES = 2 * 1024 * 1024;

function count<T>(length: number, make: (number: number) => T) {
  return Array.from({ length }, (_, index) => make(index + 1));
}

function expectLimit(reply: Reply, limit: number, expected = '400 LimitExceeded') {
  expect(outcome(reply)).toBe(expected);
  expect(reply.body.NeutronError.message).toContain(` ${limit} `);
}

export function limits(cast: Cast) {
  const post = (body: string) => cast.member.call('POST', '/v2.0/networks', body);

  test('a body has at most 2 MiB', async () => {
    expect(outcome(await post('{"network": {}}'.padEnd(BODY_BYTES)))).toBe('201');
    const reply = await post('{"network": {}}'.padEnd(BODY_BYTES + 1));
    expectLimit(reply, BODY_BYTES, '413 RequestEntityTooLarge');
  });

  test('so has a body that does not declare its length', async () => {
    const send = async (bytes: number) => {
      const body = new Blob(['{"network": {}}'.padEnd(bytes)]).stream();
      const headers = { 'x-auth-token': cast.member.token! };
      const request = { method: 'POST', headers, body, duplex: 'half' };
      return (await fetch(`${cast.member.url}/v2.0/networks`, request)).status;
    };
    expect([await send(BODY_BYTES), await send(BODY_BYTES + 1)]).toEqual([201, 413]);
  });

  test('JSON nests at most 64 deep, and brackets in text do not count', async () => {
    const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
    expect(outcome(await post(nested(64)))).toBe('400 HTTPBadRequest');
    expectLimit(await post(nested(65)), 64);
    expectLimit(await post(nested(1_000_000)), 64);
    expect(outcome(await cast.member.tryCreate('network', { name: `"${nested(99)}` }))).toBe('201');
  });

  test('a bulk call has at most 1,000 items', async () => {
    const { id } = await cast.member.create('security_group');
    const create = (length: number) =>
      cast.member.call('POST', '/v2.0/security-group-rules', {
        security_group_rules: count(length, (port) => ingress(id, range(port))),
      });
    expectLimit(await create(1001), 1000);
    expect((await create(1000)).body.security_group_rules).toHaveLength(1000);
    await cast.member.delete('security_group', id);
  });

  test('a port group has at most 1,000 ranges', async () => {
    const { member } = cast;
    expectLimit(await member.tryCreate('port_group', { ports: count(1001, range) }), 1000);
    const { id, ports } = await member.create('port_group', { ports: count(1000, range) });
    expectLimit(await member.changePorts('add_ports', id, 2000), 1000);
    const emptied = await member.ok('PUT', `/v2.0/port-groups/${id}/remove_ports`, { ports });
    expect(emptied.port_group.ports).toEqual([]);
  });

  test('an address group has at most 10,000 entries', async () => {
    const addresses = count(10_000, (n) => `10.0.${n >> 8}.${n & 255}/32`);
    const { id } = await cast.member.create('address_group', { addresses });
    const path = `/v2.0/address-groups/${id}/add_addresses`;
    expectLimit(await cast.member.call('PUT', path, { addresses: ['192.0.2.1'] }), 10_000);
    await cast.member.delete('address_group', id);
  });

  test('an interface has at most 32 addresses', async () => {
    const { id } = await createAny(cast.member, 'port');
    const fixed_ips = count(33, (n) => ({ ip_address: `10.0.0.${n}` }));
    expectLimit(await cast.member.tryUpdate('port', id, { fixed_ips }), 32);
  });

  test.each([
    ['port_group', 'ports'],
    ['address_group', 'addresses'],
    ['network', 'tags'],
    ['port', 'fixed_ips'],
  ])('a %s whose %s are a million wrong items is refused at the first', async (name, key) => {
    const { status, body } = await cast.member.tryCreate(name, { [key]: Array(1e6).fill(0) });
    expect(status).toBe(400);
    const faults = body.NeutronError.fields.filter(({ field }) => field.startsWith(key));
    expect(faults).toMatchObject([{ field: `${key}[0]` }]);
  });
}
