import { PRIVATE_SPACE } from './prefix';
import { PROTOCOL_NUMBERS } from './protocol';
import { remembered } from './remembered';
import { NAMED_SERVICES, type NamedService } from './service-names';
import { type AddressSet, addressSet, countAddresses, wholeFamily } from './sets/address-set';
import { holdsPoint, intersectEdges, subtractEdges } from './sets/edges';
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
  { whole: addressSet([wholeFamily(4)]), addresses: 1n << 16n },
  { whole: addressSet([wholeFamily(6)]), addresses: 1n << 96n },
] as const;

const PRIVATE = addressSet(PRIVATE_SPACE);

const PLACES = SENSITIVE_SERVICES.map(({ port, protocols }) =>
  protocols.map((name) => servicePoint({ protocol: PROTOCOL_NUMBERS.get(name) ?? 0, port })),
);

export const sensitiveAmong = remembered((services: ServiceSet): readonly NamedService[] =>
  SENSITIVE_SERVICES.filter((_, index) =>
    PLACES[index]?.some((place) => holdsPoint(services, place)),
  ),
);

/** Remembered, since a large group is asked about for each service and each combination of groups. */
export const publicAmong = remembered((addresses: AddressSet): AddressSet =>
  subtractEdges(addresses, PRIVATE),
);

/** Whether these are more public addresses than one organisation would have. */
export const amountsToInternet = remembered((addresses: AddressSet): boolean =>
  LARGEST_SITE.some(({ whole, addresses: most }) => {
    return countAddresses(intersectEdges(publicAmong(addresses), whole)) > most;
  }),
);
