import type { Prisma } from '@/lib/db/database';
import { presentStandard } from '@/lib/model/schemas/standard';
import type { Subnet } from '@/lib/model/schemas/subnets';

export function presentSubnet(row: Prisma.SubnetModel): Subnet {
  return {
    ...presentStandard(row),
    name: row.name,
    network_id: row.network_id,
    ip_version: row.ip_version,
    cidr: row.cidr,
    gateway_ip: row.gateway_ip,
    enable_dhcp: row.enable_dhcp,
    allocation_pools: row.allocation_pools as Subnet['allocation_pools'],
    dns_nameservers: row.dns_nameservers,
    host_routes: row.host_routes as Subnet['host_routes'],
    ipv6_address_mode: null,
    ipv6_ra_mode: null,
    subnetpool_id: null,
    service_types: [],
  };
}
