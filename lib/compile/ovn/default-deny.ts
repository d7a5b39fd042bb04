import { type Acl, PRIORITY } from './acl';
import { denySetName, derivedUuid } from './names';
import { type DesiredRow, type Fragment, fragment } from './rows';

/** The member set that every filtered interface joins. Its UUID is the installation's id. */
export function compileDefaultDeny(installationId: string): Fragment {
  const name = denySetName(installationId);
  const acl = (digit: 'a' | 'b' | 'c', purpose: string, columns: Acl): DesiredRow => ({
    table: 'ACL',
    uuid: derivedUuid(installationId, digit),
    columns,
    labels: { 'portcullis:purpose': purpose },
    needs: installationId,
  });
  const drop = { priority: PRIORITY.defaultDeny, action: 'drop' } as const;
  const acls = [
    acl('a', 'deny-ingress', {
      ...drop,
      direction: 'to-lport',
      match: `outport == @${name} && ip`,
    }),
    acl('b', 'deny-egress', {
      ...drop,
      direction: 'from-lport',
      match: `inport == @${name} && ip`,
    }),
    // OVN judges a request before it answers it, so a guest with no egress rule would get no
    // lease. This lets the broadcast leave; other guests' ingress rules still apply to it.
    acl('c', 'allow-dhcp-requests', {
      direction: 'from-lport',
      priority: PRIORITY.housekeeping,
      match: `inport == @${name} && ip4.dst == 255.255.255.255 && udp.src == 68 && udp.dst == 67`,
      action: 'allow',
    }),
  ];
  return fragment({
    rows: [{ table: 'Port_Group', uuid: installationId, columns: { name }, labels: {} }, ...acls],
    elements: acls.map(({ uuid }) => ({ row: installationId, column: 'acls', value: uuid })),
  });
}
