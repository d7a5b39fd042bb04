import { describe, expect, test } from 'vitest';

import { readPolicyManifests } from '../policy-manifests/read';
import { readPortSecurities } from '../port-security';
import { readDocuments } from '.';

const portGroup = (port: string) => `apiVersion: portcullis/v1
kind: PortGroup
metadata: { name: web }
spec:
  ports:
    - 443
    - ${port}
`;
const portSecurity = (port: string) => `apiVersion: pivirt.hu/v1
kind: PortSecurity
metadata: { name: web }
spec:
  tap: vnet0
  bridge: br0
  allowedMac: 52:54:00:12:34:56
  allowedIps: [10.0.0.5]
  acl:
    ingress:
      - { proto: tcp, ports: [443, ${port}] }
`;

// YAML 1.1, and so kubectl, reads 0120 as 80.
describe.each(['0x50', '0o17', '1e3', '8.0e+1', '0120', '!!int 0x50'])('%s is no port', (port) => {
  const text = `"${port.replace('!!int ', '')}"`;

  test('in a port group', () => {
    expect(() => readPolicyManifests(readDocuments('f', portGroup(port)), 10)).toThrow(
      `f:7: spec.ports[1]: ${text}`,
    );
  });

  test('in a PortSecurity', () => {
    expect(() => readPortSecurities(readDocuments('f', portSecurity(port)))).toThrow(
      `f:11: spec.acl.ingress[0].ports[1]: ${text}`,
    );
  });
});

test('plain numbers stay numbers, and the others spoil no field that is not read', () => {
  const [{ value } = {}] = readDocuments('f', 'a: [0, 80, -1, 0.5, &mode 0644, *mode]');
  expect(value).toEqual({ a: [0, 80, -1, 0.5, '0644', '0644'] });
});
