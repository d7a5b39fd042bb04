import { OWNER_KEY, type Table } from '@/lib/compile/ovn/rows';
import type { Change, OvsdbClient, Row } from '@/lib/ovsdb';

export const NORTHBOUND_TABLES = {
  NB_Global: {
    nb_cfg: 'integer',
    sb_cfg: 'integer',
    hv_cfg: 'integer',
    options: 'map',
    external_ids: 'map',
  },
  ACL: {
    direction: 'string',
    priority: 'integer',
    match: 'string',
    action: 'string',
    name: 'optional-string',
    log: 'boolean',
    severity: 'optional-string',
    meter: 'optional-string',
    label: 'integer',
    tier: 'integer?',
    sample_new: 'optional-uuid?',
    sample_est: 'optional-uuid?',
    network_function_group: 'optional-uuid?',
    options: 'map',
    external_ids: 'map',
  },
  Address_Set: { name: 'string', addresses: 'string-set', external_ids: 'map' },
  DHCP_Options: { cidr: 'string', options: 'map', external_ids: 'map' },
  Logical_Switch: {
    name: 'string',
    ports: 'uuid-set',
    acls: 'uuid-set',
    qos_rules: 'uuid-set',
    other_config: 'map',
    external_ids: 'map',
  },
  Logical_Switch_Port: {
    name: 'string',
    type: 'string',
    addresses: 'string-set',
    dynamic_addresses: 'optional-string',
    port_security: 'string-set',
    enabled: 'optional-boolean',
    dhcpv4_options: 'optional-uuid',
    options: 'map',
    parent_name: 'optional-string',
    tag_request: 'optional-integer',
    tag: 'optional-integer',
    external_ids: 'map',
  },
  Meter: {
    name: 'string',
    unit: 'string',
    fair: 'optional-boolean',
    bands: 'uuid-set',
    external_ids: 'map',
  },
  Meter_Band: { action: 'string', rate: 'integer', burst_size: 'integer', external_ids: 'map' },
  Port_Group: { name: 'string', ports: 'uuid-set', acls: 'uuid-set', external_ids: 'map' },
} as const;

export type NorthboundTables = typeof NORTHBOUND_TABLES;
export type NorthboundClient = OvsdbClient<NorthboundTables>;
export type NorthboundChange = Change<NorthboundTables>;

/** The part of the client that reads its replica. */
export type LiveRows = Pick<NorthboundClient, 'table'>;

/** A row of any table that we write. */
export type LiveRow = Readonly<Record<string, unknown>> & {
  readonly external_ids: ReadonlyMap<string, string>;
};

export const WRITTEN_TABLES = Object.keys(NORTHBOUND_TABLES).filter(
  (table): table is Table => table !== 'NB_Global',
);

export function isMarked(row: LiveRow, installationId: string): boolean {
  return row.external_ids.get(OWNER_KEY) === installationId;
}

/** An empty northbound database has none until ovn-northd, or we, make it. */
export function globalRow(
  live: LiveRows,
): (Row<NorthboundTables['NB_Global']> & { uuid: string }) | undefined {
  const [first] = live.table('NB_Global');
  return first && { uuid: first[0], ...first[1] };
}
