import { writeCsv } from '../csv';

export const TEMPLATE_NAME = 'portcullis-rules.csv';

/** A spreadsheet to start from. Its addresses are those set aside for documentation. */
export const TEMPLATE = writeCsv([
  ['group', 'direction', 'protocol', 'ports', 'remote', 'description'],
  ['example-web', 'ingress', 'tcp', '80, 443', 'any', 'The public site'],
  ['example-web', 'ingress', 'tcp', 'ssh', '192.0.2.0/24, 2001:db8::/48', 'From the office'],
  ['example-web', 'ingress', 'icmp', 'echo-request', '192.0.2.0/24', 'Ping'],
  ['example-web', 'egress', 'any', '', 'any', 'Without an egress rule, only replies leave'],
  ['example-db', 'ingress', 'tcp', '5432', 'example-web', 'A remote may be a group'],
  ['example-db', 'ingress', 'tcp/udp', '7000-7010', 'self', 'Between its own members'],
]);
