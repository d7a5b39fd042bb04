import type { DhcpServers } from '@/lib/policy/dhcp';
import { type Address, formatAddress, formatPrefix, type Prefix } from '@/lib/policy/prefix';

import { compileLeases } from './link-services';
import { derivedUuid, switchName } from './names';
import { tagGuard } from './nested-tags';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';

const LEASE_SECONDS = 12 * 60 * 60;

/** An IPv4 subnet on which OVN answers DHCP. */
export interface DhcpSubnet {
  id: string;
  cidr: Prefix;
  gateway: Address | null;
  nameservers: readonly Address[];
  routes: readonly { destination: Prefix; nexthop: Address }[];
}

export interface NetworkModel {
  id: string;
  mtu: number;
  dhcpSubnets: readonly DhcpSubnet[];
  dhcpServers: DhcpServers;
  /** `physnet` is null for a tunnel. */
  segment: { physnet: string | null; id: number | null };
  vlanTransparent: boolean;
}

export function compileNetwork(model: NetworkModel): Fragment {
  const { id, mtu, dhcpSubnets } = model;
  const dhcpRows = dhcpSubnets.map((subnet): DesiredRow => ({
    table: 'DHCP_Options',
    uuid: subnet.id,
    columns: { cidr: formatPrefix(subnet.cidr), options: dhcpOptions(subnet, mtu) },
    labels: { 'portcullis:subnet_id': subnet.id },
  }));
  const labels = { 'portcullis:network_id': id };
  const other_config: Record<string, string> = model.vlanTransparent
    ? { 'vlan-passthru': 'true' }
    : {};
  const uplinks = localnetPorts(model);
  const guard = model.vlanTransparent ? tagGuard(id) : fragment({});
  const leases = compileLeases(id, model.dhcpServers);
  return fragment({
    rows: [
      {
        table: 'Logical_Switch',
        uuid: id,
        columns: { name: switchName(id), other_config },
        labels,
      },
      ...dhcpRows,
      ...uplinks,
      ...guard.rows,
      ...leases.rows,
    ],
    elements: [
      ...uplinks.map(({ uuid }): Element => ({ row: id, column: 'ports', value: uuid })),
      ...guard.elements,
      ...leases.elements,
    ],
  });
}

/** Joins the switch to its physical network, on each chassis that has a bridge mapped to it. */
function localnetPorts({ id, segment }: NetworkModel): DesiredRow[] {
  if (segment.physnet === null) return [];
  return [
    {
      table: 'Logical_Switch_Port',
      uuid: derivedUuid(id, 'a'),
      columns: {
        name: `provnet-${id}`,
        type: 'localnet',
        addresses: ['unknown'],
        port_security: [],
        enabled: true,
        dhcpv4_options: null,
        options: { network_name: segment.physnet },
        tag_request: segment.id,
        // ovn-northd copies the request here, and leaves alone a tag that nobody requested.
        tag: segment.id,
      },
      labels: { 'portcullis:network_id': id },
    },
  ];
}

function dhcpOptions(subnet: DhcpSubnet, mtu: number): Record<string, string> {
  const options: Record<string, string> = {
    // OVN answers in the switch, so these two only have to be stable and no guest's own.
    server_id: formatAddress(subnet.gateway ?? subnet.cidr),
    server_mac: ['02', ...(subnet.id.slice(-10).match(/../g) ?? [])].join(':'),
    lease_time: String(LEASE_SECONDS),
    mtu: String(mtu),
  };
  if (subnet.gateway) options.router = formatAddress(subnet.gateway);

  const nameservers = subnet.nameservers.filter(({ family }) => family === 4).map(formatAddress);
  if (nameservers.length > 0) options.dns_server = `{${nameservers.join(', ')}}`;

  const routes = subnet.routes.map(
    ({ destination, nexthop }) => `${formatPrefix(destination)},${formatAddress(nexthop)}`,
  );
  if (routes.length > 0) {
    // A client that gets these ignores the router option (RFC 3442), so it is repeated here.
    if (options.router) routes.push(`0.0.0.0/0,${options.router}`);
    options.classless_static_route = `{${routes.join(', ')}}`;
  }
  return options;
}
