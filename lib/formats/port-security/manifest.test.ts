import { describe, expect, test } from 'vitest';

import { readDocuments } from '../documents';
import { portSecuritySchema, readPortSecurities, writePortSecurities } from '.';

const MANIFEST = `apiVersion: pivirt.hu/v1
kind: PortSecurity
metadata:
  name: web
spec:
  tap: tap0
  bridge: br0
  allowedMac: 52:54:00:12:34:56
  allowedIps: [ 10.0.0.5 ]
`;

const read = (text: string) => readPortSecurities(readDocuments('a.yaml', text));
const withRule = (rule: string) => `${MANIFEST}  acl:\n    ingress:\n      - ${rule}\n`;

test('fills in every default', () => {
  expect(read(withRule('{}'))[0]?.spec).toEqual({
    tap: 'tap0',
    bridge: 'br0',
    allowedMac: '52:54:00:12:34:56',
    allowedIps: ['10.0.0.5/32'],
    allowedIp6: [],
    addressPairs: [],
    dhcpClientOnly: false,
    allowIcmp: true,
    acl: { ingress: [{ proto: 'any' }], egress: [] },
    defaultIngress: 'drop',
    defaultEgress: 'allow',
  });
});

test('keeps a MAC of digits a MAC, in YAML 1.1 too', () => {
  const objects = read(`%YAML 1.1\n---\n${MANIFEST}`);
  expect(writePortSecurities(objects)).toContain('allowedMac: "52:54:00:12:34:56"');
});

test.each([
  ['{ proto: TCP, ports: [22, "80", 60000:60100] }', { ports: [22, 80, '60000-60100'] }],
  ['{ proto: 17, ports: [60000–60100] }', { proto: 'udp', ports: ['60000-60100'] }],
  ['{ proto: 112, stateless: yes }', { proto: 'vrrp', stateless: true }],
  ['{ from: [192.0.2.0/24, "2001:DB8::1"] }', { from: ['192.0.2.0/24', '2001:db8::1/128'] }],
  ['{ proto: icmp, icmpType: 0, icmpCode: 0, from: "::/0" }', { icmpType: 0, icmpCode: 0 }],
])('reads %s, and writes it so that it reads the same', (rule, expected) => {
  const objects = read(withRule(rule));
  expect(objects[0]?.spec.acl.ingress[0]).toMatchObject(expected);
  expect(read(writePortSecurities(objects))).toEqual(objects);
  expect(portSecuritySchema.parse(objects[0])).toEqual(objects[0]);
});

describe('refuses', () => {
  const manyPorts = Array.from({ length: 65 }, (_, index) => index + 1).join(', ');

  test.each([
    ['{ ports: [22] }', 'ports: need proto tcp, udp or sctp'],
    ['{ proto: icmp, ports: [22] }', 'ports: need proto tcp, udp or sctp'],
    [`{ proto: tcp, ports: [${manyPorts}] }`, 'ports: may have at most 64 entries'],
    ['{ proto: tcp, ports: [] }', 'ports: is empty'],
    ['{ proto: tcp, ports: }', 'ports: is empty'],
    ['{ proto: tcp, ports: [0] }', 'ports[0]: "0" is not a port'],
    ['{ proto: tcp, ports: [1, 443-80] }', 'ports[1]: "443-80" is not a port'],
    ['{ proto: tcp, port: 22 }', 'port: is not a known field'],
    ['{ proto: tpc, ports: [22] }', 'proto: "tpc" is not tcp'],
    ['{ to: 10.0.0.0/8 }', 'to: is not a known field'],
    ['{ from: }', 'from: must be a prefix or a list'],
    ['{ from: [] }', 'from: is empty'],
    ['{ from: [10.0.0.0/8, x] }', 'from[1]: "x" is not an IP address'],
    ['{ from: 10.0.0.5/8 }', 'from: "10.0.0.5/8" is ambiguous: write 10.0.0.5/32'],
    ['{ proto: icmp, icmpType: 8 }', 'icmpType: differs between IPv4 and IPv6'],
    ['{ proto: tcp, icmpType: 8 }', 'icmpType: needs proto icmp'],
    ['{ proto: icmp, icmpCode: 0 }', 'icmpCode: needs an icmpType'],
  ])('the rule %s', (rule, message) => {
    expect(() => read(withRule(rule))).toThrow(`a.yaml:12: spec.acl.ingress[0].${message}`);
  });

  test.each([
    ['[ 10.0.0.5 ]', '[]', '9: spec.allowedIps: at least one address'],
    ['10.0.0.5', '10.0.0.5/24', '9: spec.allowedIps[0]: "10.0.0.5/24" is ambiguous'],
    ['10.0.0.5', 'fd00::5', '9: spec.allowedIps[0]: "fd00::5" is IPv6'],
    ['52:54', '53:54', '8: spec.allowedMac: "53:54:00:12:34:56" is not a unicast MAC'],
    ['  tap: tap0\n', '', '5: spec.tap: is required'],
    ['br0', '--help', '7: spec.bridge: must be a device name'],
    ['PortSecurity', 'Pod', '2: kind: must be PortSecurity'],
  ])('%j replaced by %j', (from, to, message) => {
    expect(() => read(MANIFEST.replace(from, to))).toThrow(`a.yaml:${message}`);
  });

  test('a name, TAP or MAC that an earlier document has', () => {
    const second = (text: string) => () => read(`${MANIFEST}---\n${text}`);
    const other = MANIFEST.replace('web', 'db');
    expect(second(MANIFEST)).toThrow('a.yaml:14: metadata.name: web is given twice');
    expect(second(other)).toThrow('a.yaml:16: spec.tap: tap0 is already pinned on br0 by web');
    expect(second(other.replace('tap0', 'tap1'))).toThrow('a.yaml:18: spec.allowedMac');
    expect(second(other.replace('tap0', 'tap1').replace('br0', 'br1'))()).toHaveLength(2);
  });
});
