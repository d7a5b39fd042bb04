import type { PortProtocol } from './protocol';

export interface NamedService {
  readonly name: string;
  readonly port: number;
  /** The protocols it usually runs over. A hint for the reader; it never changes a rule. */
  readonly protocols: readonly PortProtocol[];
}

const TCP = ['tcp'] as const;
const UDP = ['udp'] as const;
const BOTH = ['tcp', 'udp'] as const;

/** Fixed rather than read from /etc/services, so a name means the same on every machine. */
export const NAMED_SERVICES: readonly NamedService[] = [
  { name: 'ftp', port: 21, protocols: TCP },
  { name: 'ssh', port: 22, protocols: TCP },
  { name: 'telnet', port: 23, protocols: TCP },
  { name: 'smtp', port: 25, protocols: TCP },
  { name: 'dns', port: 53, protocols: BOTH },
  { name: 'tftp', port: 69, protocols: UDP },
  { name: 'http', port: 80, protocols: TCP },
  { name: 'pop3', port: 110, protocols: TCP },
  { name: 'ntp', port: 123, protocols: UDP },
  { name: 'imap', port: 143, protocols: TCP },
  { name: 'snmp', port: 161, protocols: UDP },
  { name: 'bgp', port: 179, protocols: TCP },
  { name: 'ldap', port: 389, protocols: TCP },
  { name: 'https', port: 443, protocols: BOTH },
  { name: 'smb', port: 445, protocols: TCP },
  { name: 'smtps', port: 465, protocols: TCP },
  { name: 'syslog', port: 514, protocols: UDP },
  { name: 'submission', port: 587, protocols: TCP },
  { name: 'ldaps', port: 636, protocols: TCP },
  { name: 'imaps', port: 993, protocols: TCP },
  { name: 'pop3s', port: 995, protocols: TCP },
  { name: 'mssql', port: 1433, protocols: TCP },
  { name: 'nfs', port: 2049, protocols: BOTH },
  { name: 'etcd', port: 2379, protocols: TCP },
  { name: 'mysql', port: 3306, protocols: TCP },
  { name: 'rdp', port: 3389, protocols: BOTH },
  { name: 'postgres', port: 5432, protocols: TCP },
  { name: 'postgresql', port: 5432, protocols: TCP },
  { name: 'amqp', port: 5672, protocols: TCP },
  { name: 'vnc', port: 5900, protocols: TCP },
  { name: 'redis', port: 6379, protocols: TCP },
  { name: 'kube-api', port: 6443, protocols: TCP },
  { name: 'kafka', port: 9092, protocols: TCP },
  { name: 'elasticsearch', port: 9200, protocols: TCP },
  { name: 'kubelet', port: 10250, protocols: TCP },
  { name: 'memcached', port: 11211, protocols: BOTH },
  { name: 'mongodb', port: 27017, protocols: TCP },
  { name: 'wireguard', port: 51820, protocols: UDP },
];

export function serviceNamed(name: string): NamedService | undefined {
  return NAMED_SERVICES.find((service) => service.name === name);
}

export function serviceOn(port: number, protocol?: PortProtocol): NamedService | undefined {
  return NAMED_SERVICES.find(
    (service) => service.port === port && (!protocol || service.protocols.includes(protocol)),
  );
}
