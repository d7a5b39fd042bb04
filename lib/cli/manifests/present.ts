import { writeDocuments } from '@/lib/formats/documents';
import { type AclRule, remotesOf } from '@/lib/formats/port-security';
import type { Direction } from '@/lib/policy/rule';

import { type Cell, harmlessLines, type OutputFormat, print, table } from '../client/output';
import type { ShownObject } from './backend';

const REMOTES_SHOWN = 4;

/** One named object is printed alone, as kubectl does; anything else as a List. */
export function printObjects(
  format: OutputFormat,
  objects: readonly ShownObject[],
  { isSingle, asTable }: { isSingle: boolean; asTable(): string },
): void {
  const data = isSingle ? objects[0] : { apiVersion: 'v1', kind: 'List', items: objects };
  // Written as a manifest, which quotes a MAC of digits for readers of YAML 1.1.
  if (format === 'yaml') console.log(harmlessLines(writeDocuments([data]).trimEnd()));
  else print(format, data, asTable);
}

export function listTable(objects: readonly ShownObject[]): string {
  if (objects.length === 0) return 'There are no PortSecurity objects.';
  const showsHost = objects.some(({ status }) => status.host);
  const host = (cell: Cell): Cell[] => (showsHost ? [cell] : []);
  return table([
    ['NAME', ...host('HOST'), 'BRIDGE', 'TAP', 'MAC', 'STATE', 'FLOWS', 'COOKIE'],
    ...objects.map(({ metadata, spec, status }) => [
      ...[metadata.name, ...host(status.host), spec.bridge, status.tap ?? '-'],
      ...[spec.allowedMac ?? '-', status.state, status.flowCount, status.cookie ?? '-'],
    ]),
  ]);
}

export function description({ metadata, spec, status }: ShownObject): string {
  const { allowedIps = [], allowedIp6 = [], addressPairs = [], acl, instance } = spec;
  const facts: [string, Cell][] = [
    ['Name', metadata.name],
    ['Host', status.host],
    ['Origin', status.origin],
    ['State', status.state],
    ['Reason', status.reason],
    ['TAP', status.tap ?? '-'],
    ['Bridge', spec.bridge],
    ['Cookie', status.cookie ?? '-'],
    ['Flow count', status.flowCount],
    ['MAC', spec.allowedMac],
    ['Addresses', [...allowedIps, ...allowedIp6].join(', ')],
    ['Address pairs', addressPairs.map(({ mac, ip }) => `${ip} at ${mac}`).join(', ')],
    ['DHCP client only', spec.dhcpClientOnly],
    ['Instance id', instance?.id],
    ['Hostname', instance?.hostname],
    ['Availability zone', instance?.availabilityZone],
    ['SSH keys', instance?.sshKeys?.length],
    ['User data', instance?.keepUserData && 'set, and not shown'],
  ];
  const known = facts.filter(([, value]) => (value ?? '') !== '');
  const summary = table(known.map(([label, value]) => [`${label}:`, value]));
  if (!acl) return summary;

  const icmp: AclRule[] = spec.allowIcmp ? [{ proto: 'icmp' }] : [];
  const rules = table([
    ['DIRECTION', 'ACTION', 'TRAFFIC', 'REMOTE'],
    ...[...acl.ingress, ...icmp].map((rule) => ruleRow('ingress', rule)),
    ['ingress', spec.defaultIngress, 'all else'],
    ...acl.egress.map((rule) => ruleRow('egress', rule)),
    ['egress', spec.defaultEgress, 'all else'],
  ]);
  return `${summary}\n\n${rules}`;
}

function ruleRow(direction: Direction, rule: AclRule): Cell[] {
  const traffic = [
    rule.proto,
    rule.ports?.join(', '),
    rule.icmpType !== undefined && `type ${rule.icmpType}`,
    rule.icmpCode !== undefined && `code ${rule.icmpCode}`,
    rule.stateless && '(stateless)',
  ];
  const remotes = remotesOf(rule);
  const rest = remotes.length - REMOTES_SHOWN;
  const shown = remotes.slice(0, REMOTES_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
  return [direction, 'allow', traffic.filter(Boolean).join(' '), shown];
}
