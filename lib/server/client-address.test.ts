import fc from 'fast-check';
import { expect, test } from 'vitest';

import { storedPrefix } from '@/lib/policy/prefix';

import { clientAddress } from './client-address';

const trusted = ['10.0.0.0/24', '::1'].map(storedPrefix);

test.each([
  ['192.0.2.1', '198.51.100.1', '192.0.2.1'],
  ['10.0.0.1', undefined, '10.0.0.1'],
  ['::ffff:10.0.0.1', '192.0.2.1', '192.0.2.1'],
  ['::1', '192.0.2.1, 10.0.0.2', '192.0.2.1'],
  ['10.0.0.1', '192.0.2.1:4711', '192.0.2.1'],
  ['10.0.0.1', '[2001:DB8:0::1]:4711', '2001:db8::1'],
  ['10.0.0.1', '192.0.2.1, unknown', '10.0.0.1'],
  ['unknown', '192.0.2.1', 'unknown'],
])('from %s, forwarded for %s, the client is %s', (peer, header, client) => {
  expect(clientAddress(peer, header, trusted)).toBe(client);
});

test('nothing that a client writes in the header changes its address', () => {
  const written = fc.oneof(fc.string(), fc.ipV4(), fc.constant('10.0.0.9'));
  fc.assert(
    fc.property(fc.array(written), (hops) => {
      expect(clientAddress('192.0.2.1', hops.join(), trusted)).toBe('192.0.2.1');
      expect(clientAddress('10.0.0.1', [...hops, '192.0.2.1'].join(), trusted)).toBe('192.0.2.1');
    }),
  );
});
