import { BlockList } from 'node:net';

import fc from 'fast-check';
import { expect, test } from 'vitest';

import { addressAt, defaultGateway, defaultPools, firstFree, isUsable } from './address-pool';
import {
  containsAddress,
  formatAddress,
  formatPrefix,
  lastAddressOf,
  networkOf,
  parsePrefix,
  storedPrefix,
} from './prefix';

const anyPrefix = fc.oneof(
  fc.record({
    family: fc.constant(4 as const),
    value: fc.bigInt(0n, 2n ** 32n - 1n),
    length: fc.nat(32),
  }),
  fc.record({
    family: fc.constant(6 as const),
    value: fc.bigInt(0n, 2n ** 128n - 1n),
    length: fc.nat(128),
  }),
);

test.each([
  ['10.9.9.9', '10.9.9.9/32'],
  ['10.1.2.3/24', '10.1.2.3/24'],
  ['10/8', '10.0.0.0/8'],
  ['10.7.0.0/255.255.0.0', '10.7.0.0/16'],
  ['2001:DB8:0:0::1', '2001:db8::1/128'],
  ['::ffff:10.0.0.1', '::ffff:a00:1/128'],
  ['::10.0.0.1', '::a00:1/128'],
])('reads %s as %s', (text, expected) => {
  expect(formatPrefix(storedPrefix(text))).toBe(expected);
});

test.each([
  ...['', '1', '010.1.1.1', '0x7f.0.0.1', '10.0.0.256', '10.0.0', '10.1/24', ' 10.0.0.1'],
  ...['10.0.0.0/', '10.0.0.0/33', '10.0.0.0/-1', '10.0.0.0/8/8', '10.0.0.0/255.0.255.0'],
  ...['10.0.0.5/0.0.0.0', 'fe80::1%eth0', '::/129', '1::2::3', '12345::', '10.0.0.0/8 || 1'],
])('refuses %j', (text) => {
  expect(parsePrefix(text)).toBeUndefined();
});

test('reads back whatever is shown', () => {
  fc.assert(
    fc.property(anyPrefix, (prefix) => {
      expect(parsePrefix(formatPrefix(prefix))).toEqual({ ...prefix });
    }),
  );
});

test("holds the same addresses as Node's own matcher says, at both edges", () => {
  fc.assert(
    fc.property(anyPrefix, (prefix) => {
      const { family, length } = prefix;
      const type = `ipv${family}` as const;
      const oracle = new BlockList();
      oracle.addSubnet(formatAddress(prefix), length, type);
      const [first, last] = [networkOf(prefix).value, lastAddressOf(prefix).value];
      const top = lastAddressOf({ ...prefix, length: 0 }).value;
      for (const value of [first - 1n, first, last, last + 1n].filter((v) => v >= 0n && v <= top)) {
        const address = { family, value };
        expect(containsAddress(prefix, address)).toBe(oracle.check(formatAddress(address), type));
      }
    }),
  );
});

test('default pools hand out only usable addresses, and never the gateway', () => {
  const subnets = anyPrefix
    .map(networkOf)
    .filter(({ family, length }) => length < (family === 4 ? 32 : 128));
  fc.assert(
    fc.property(subnets, fc.bigInt(0n, 2n ** 64n), (subnet, index) => {
      const gateway = defaultGateway(subnet);
      const pools = defaultPools(subnet, gateway);
      for (const value of [addressAt(pools, index)!, firstFree(pools, new Set())!]) {
        expect(isUsable(subnet, { family: subnet.family, value })).toBe(true);
        expect(value).not.toBe(gateway.value);
      }
    }),
  );
});
