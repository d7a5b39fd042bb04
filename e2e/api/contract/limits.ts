import { expect, test } from 'vitest';

import { ingress, outcome, range, type Reply } from '../../support/client';
import { type Cast, createAny } from './cast';

function count<T>(length: number, make: (number: number) => T) {
  return Array.from({ length }, (_, index) => make(index + 1));
}

function expectLimit(reply: Reply, limit: number) {
  expect(outcome(reply)).toBe('400 LimitExceeded');
  expect(reply.body.NeutronError.message).toContain(` ${limit} `);
}

/** e2e/limits has the main limits at their edges. These are the rest, on both databases. */
export function limits(cast: Cast) {
  const post = (body: string) => cast.member.call('POST', '/v2.0/networks', body);

  test('the deepest JSON is refused, and brackets in text do not count', async () => {
    const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
    expectLimit(await post(nested(1_000_000)), 64);
    expect(outcome(await cast.member.tryCreate('network', { name: `"${nested(99)}` }))).toBe('201');
  });

  test('the largest bulk call and the largest port group fit the database', async () => {
    const { member } = cast;
    const group = await member.create('security_group');
    const created = await member.ok('POST', '/v2.0/security-group-rules', {
      security_group_rules: count(1000, (port) => ingress(group.id, range(port))),
    });
    expect(created.security_group_rules).toHaveLength(1000);
    await member.delete('security_group', group.id);

    const { id, ports } = await member.create('port_group', { ports: count(1000, range) });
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
