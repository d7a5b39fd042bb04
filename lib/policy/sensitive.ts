import { PRIVATE_SPACE } from './prefix';
import { PROTOCOL_NUMBERS } from './protocol';
import { remembered } from './remembered';
import { NAMED_SERVICES, type NamedService } from './service-names';
import { type AddressSet, addressSet, countAddresses, wholeFamily } from './sets/address-set';
import { combineEdges, holdsPoint, INTERSECTION, subtractEdges } from './sets/edges';
import { servicePoint, type ServiceSet } from './sets/service-set';

/** Remote administration, file sharing, data stores and cluster internals. */
const SENSITIVE_NAMES: ReadonlySet<string> = new Set([
  ...['ssh', 'telnet', 'rdp', 'vnc', 'snmp'],
  ...['ftp', 'tftp', 'smb', 'nfs', 'ldap'],
  ...['mssql', 'mysql', 'postgres', 'redis', 'memcached', 'mongodb', 'elasticsearch'],
  ...['amqp', 'kafka', 'etcd', 'kubelet', 'kube-api'],
]);

export const SENSITIVE_SERVICES = NAMED_SERVICES.filter(({ name }) => SENSITIVE_NAMES.has(name));

/** An organisation's own network is at most an IPv4 /16 or an IPv6 /32. */
const LARGEST_SITE = [
  { family: 4, addresses: 1n << 16n },
  { family: 6, addresses: 1n << 96n },
] as const;

const PRIVATE = addressSet(PRIVATE_SPACE);

export function sensitiveAmong(services: ServiceSet): NamedService[] {
  return SENSITIVE_SERVICES.filter(({ port, protocols }) =>
    protocols.some((name) =>
      holdsPoint(services, servicePoint({ protocol: PROTOCOL_NUMBERS.get(name) ?? 0, port })),
    ),
  );
}

/** Remembered, since a large group is asked about for each service and each combination of groups. */
export const publicAmong = remembered((addresses: AddressSet): AddressSet =>
  subtractEdges(addresses, PRIVATE),
);

/** Whether these are more public addresses than one organisation would have. */
export const amountsToInternet = remembered((addresses: AddressSet): boolean =>
  LARGEST_SITE.some(({ family, addresses: most }) => {
    const whole = addressSet([wholeFamily(family)]);
    return countAddresses(combineEdges(publicAmong(addresses), whole, INTERSECTION)) > most;
  }),
);
