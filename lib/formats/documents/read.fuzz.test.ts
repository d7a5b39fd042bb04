import { expect, test } from 'vitest';

import { damaged, fuzz, RE_ENCODINGS, unlessRefused } from '@/e2e/support/fuzz';

import { readPolicyManifests } from '../policy-manifests/read';
import { readPortSecurities, writePortSecurities } from '../port-security';
import { decodeText, ManifestError, readDocuments } from '.';

const PORT_SECURITY = `apiVersion: pivirt.hu/v1
kind: PortSecurity
metadata: { name: db, labels: { tier: données } }
spec:
  tap: vnet3
  bridge: br-apps
  allowedMac: 52:54:00:12:34:56
  allowedIps: &own [10.8.0.20]
  acl:
    ingress:
      - { proto: tcp, ports: [5432, 9100-9110], from: [10.8.0.0/24, "2001:db8::/48"] }
      - proto: icmp
        icmpType: 8
        from: *own
`;
const SECURITY_GROUP = `apiVersion: portcullis/v1
kind: SecurityGroup
metadata: { name: café }
spec:
  ingress:
    - { protocol: tcp, ports: [22, 8000-8080], cidr: 192.0.2.0/24 }
    - protocol: udp
      ports: 5353
      securityGroup: peers
`;

const withJson = (yaml: string) => [yaml, JSON.stringify(readDocuments('f', yaml)[0]?.value)];
const pins = (content: Uint8Array | string) => readPortSecurities(readDocuments('f', content));

test('a damaged PortSecurity is refused, or reads the same once written or saved another way', () => {
  const samples = damaged(withJson(PORT_SECURITY), { reEncoded: true });
  fuzz(120, samples, ({ bytes }) => {
    const objects = unlessRefused(ManifestError, () => pins(bytes));
    if (!objects) return;
    expect(pins(writePortSecurities(objects))).toEqual(objects);
    const encode = RE_ENCODINGS[bytes.length % RE_ENCODINGS.length]!;
    if (objects.length > 0) expect(pins(encode(` \n${decodeText('f', bytes)}`))).toEqual(objects);
  });
});

test('a damaged group is refused, or has no rule for all ports, protocols or addresses', () => {
  fuzz(120, damaged(withJson(SECURITY_GROUP), { reEncoded: true }), ({ bytes }) => {
    const read = () => readPolicyManifests(readDocuments('f', bytes), 100);
    for (const object of unlessRefused(ManifestError, read) ?? []) {
      const text = decodeText('f', bytes);
      if (object.kind !== 'SecurityGroup' || /\*|any|all/.test(text)) continue;
      for (const rule of object.rules) {
        expect(rule.protocol).not.toBeNull();
        expect(rule.remote_ip_prefix ?? rule.remote_group_id).not.toBeNull();
        if (rule.protocol !== 'tcp' && rule.protocol !== 'udp') continue;
        const numbers = text
          .replace(/[\u200b\ufeff]/g, '')
          .match(/\d+/g)!
          .map(Number);
        expect(numbers).toEqual(expect.arrayContaining([rule.port_range_min, rule.port_range_max]));
      }
    }
  });
});
