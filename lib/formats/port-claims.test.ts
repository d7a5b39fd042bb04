import { expect, test } from 'vitest';

import { claimsOf, readPin, withoutRetired } from './port-claims';

const A = '52:54:00:00:00:0a';
const B = '52:54:00:00:00:0b';

test('claims do not depend on order or spacing, and take in what OVN chose', () => {
  expect(claimsOf([`${B}  10.0.0.2 `, `${A} dynamic`], `${A} 10.0.0.1`)).toEqual([
    `${A} 10.0.0.1`,
    `${B} 10.0.0.2`,
  ]);
});

test.for([
  [[`${A.toUpperCase()} 10.0.0.0/24 FD00::0:1`], [], ['10.0.0.0', 'fd00::1'], []],
  [[`${A} 10.0.0.1`], [`${A} 10.0.0.1/24, 10.0.0.9`], ['10.0.0.1'], [`${A} 10.0.0.9`]],
  [[`${A} 10.0.0.1`], [A, `${B} 10.1.0.0/24`], ['10.0.0.1'], [`${B} 10.1.0.0/24`]],
  [[A], [`${A} 10.0.0.1`], ['10.0.0.1'], []],
])('%j with port security %j is pinned no wider', ([claims, security, addresses, pairs]) => {
  const address_pairs = pairs
    .map((pair) => pair.split(' '))
    .map(([mac_address, ip_address]) => ({ mac_address, ip_address }));
  expect(readPin(claims, security)).toEqual({
    ok: true,
    value: { mac_address: A, ip_addresses: addresses, address_pairs },
  });
});

test.for([
  [[], /no address/],
  [[A], /no IP address/],
  [[`${A} 10.0.0.1`, B], /no IP address for 52:54:00:00:00:0b/],
  [[`${A} 10.0.0.1`, 'unknown'], /unknown/],
  [['dynamic'], /not chosen/],
  [[`${A} 10.0.0.1 10.0.0.300`], /not a MAC and addresses/],
] as const)('%j needs its addresses given', ([claims, cause]) => {
  expect(readPin(claims, [])).toEqual({ ok: false, message: expect.stringMatching(cause) });
});

test('addresses that a port has given up are not taken back from its port security', () => {
  const claims = { before: [`${A} 10.0.0.1`, `${B} 10.0.0.2`], now: [`${A} 10.0.0.3`] };
  const left = withoutRetired([`${A} 10.0.0.1/24 10.0.0.100`, `${B} 10.0.0.2`], claims);
  expect(left).toEqual([`${A} 10.0.0.100`]);
});
