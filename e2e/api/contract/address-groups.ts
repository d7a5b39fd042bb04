import { expect, test } from 'vitest';

import { outcome } from '../../support/client';
import type { Cast } from './cast';

const KIND = 'address_group';

export function addressGroups(cast: Cast) {
  const change = (action: string, id: string, addresses: unknown) =>
    cast.member.call('PUT', `/v2.0/address-groups/${id}/${action}`, { addresses });

  test('entries lose their host bits, merge, and are added and removed', async () => {
    const typed = ['10.0.0.1/24', '10.0.0.2/24', '2001:DB8::1/128'];
    const { id, addresses } = await cast.member.create(KIND, { addresses: typed });
    expect(addresses).toEqual(['10.0.0.0/24', '2001:db8::1/128']);

    expect(outcome(await change('add_addresses', id, []))).toBe('200');
    await change('add_addresses', id, ['192.0.2.1']);
    const { body } = await change('remove_addresses', id, ['10.0.0.9/24']);
    expect(body.address_group.addresses).toEqual(['2001:db8::1/128', '192.0.2.1/32']);
    const replaced = await change('replace_addresses', id, ['192.0.2.2', '192.0.2.1']);
    expect(replaced.body.address_group.addresses).toEqual(['192.0.2.1/32', '192.0.2.2/32']);
  });

  test.each([
    [['10.0.0.1-10.0.0.9']],
    [['junk/8']],
    [['10.0.0.1']],
    [['10.0.0.0/8', '10.0.0.0/8']],
  ])('a create with %j is refused', async (addresses) => {
    expect(outcome(await cast.member.tryCreate(KIND, { addresses }))).toBe('400 HTTPBadRequest');
  });

  test.each([
    ['add_addresses', ['192.0.2.0/24', 'junk'], '400 AddrFormatError'],
    ['add_addresses', ['192.0.2.0/24', '10.0.0.0/8'], '400 AddressesAlreadyExist'],
    ['add_addresses', undefined, '400 HTTPBadRequest'],
    ['replace_addresses', ['192.0.2.0/24', 'junk'], '400 AddrFormatError'],
    ['remove_addresses', ['10.0.0.0/8', '192.0.2.0/24'], '404 AddressesNotFound'],
    ['remove_addresses', ['10.1.0.0/16'], '404 AddressesNotFound'],
  ])('%s with %j is %s, and changes nothing', async (action, addresses, expected) => {
    const group = await cast.member.create(KIND, { addresses: ['10.0.0.0/8'] });
    expect(outcome(await change(action, group.id, addresses))).toBe(expected);
    expect(await cast.member.show(KIND, group.id)).toEqual(group);
  });

  test('an update cannot replace the entries, and a group in use is not deleted', async () => {
    const { member } = cast;
    const { id } = await member.create(KIND);
    expect(outcome(await member.tryUpdate(KIND, id, { addresses: [] }))).toBe('400 HTTPBadRequest');

    const user = await member.create('security_group');
    await member.addRule(user.id, { remote_address_group_id: id });
    expect(outcome(await member.tryDelete(KIND, id))).toBe('409 AddressGroupInUse');
    await member.delete('security_group', user.id);
    await member.delete(KIND, id);
  });
}
