import type { Lab } from '@/lib/lab';

export const DB = 'db" || 1 || "\\';
export const WEB_ADDRESSES = '52:54:00:00:00:01 10.7.0.11';
export const DB_ADDRESSES = '52:54:00:00:00:02 10.7.0.12';

/** A switch that someone else made, with every kind of port. */
export async function addOwnersSwitch(lab: Lab) {
  const port = (name: string, ...addresses: string[]) => [
    ...['--', 'lsp-add', 'office', name],
    ...['--', 'lsp-set-addresses', name, ...addresses],
  ];
  await lab.nbctl(
    ...['--wait=sb', 'ls-add', 'office'],
    ...['--', 'set', 'Logical_Switch', 'office', 'other_config:subnet=10.7.0.0/16'],
    ...port('web', WEB_ADDRESSES),
    ...port(DB, DB_ADDRESSES),
    ...['--', 'lsp-set-port-security', DB, `${DB_ADDRESSES} 10.7.0.100`],
    ...port('other', '52:54:00:00:00:03 10.7.0.13'),
    ...port('leased', '52:54:00:00:00:04 dynamic'),
    ...port('twice', '52:54:00:00:00:05 10.7.0.15 fd07::15', '52:54:00:00:00:06 10.7.0.16'),
    ...port('nested', '52:54:00:00:00:07 10.7.0.17', 'unknown'),
    ...port('uplink', 'unknown'),
    ...['--', 'lsp-set-type', 'uplink', 'localnet'],
  );
}

export async function plugOwnersGuests(lab: Lab) {
  const plug = (interfaceId: string, n: number) =>
    lab.addGuest({
      name: `guest-${n}`,
      interfaceId,
      mac: `52:54:00:00:00:0${n}`,
      addresses: [`10.7.0.1${n}/16`],
    });
  const [web, db, other] = await Promise.all([plug('web', 1), plug(DB, 2), plug('other', 3)]);
  return { web, db, other };
}

export async function dumpNorthbound(lab: Lab) {
  const tables = 'Logical_Switch Logical_Switch_Port Port_Group ACL Address_Set DHCP_Options';
  const dump = await lab.nbctl(...tables.split(' ').flatMap((table) => ['--', 'list', table]));
  return dump
    .trim()
    .split(/\n+(?=_uuid)/)
    .sort()
    .join('\n\n');
}
