import type { Rule } from '@/lib/policy/rule';

import type { ObjectKey } from '../object-key';
import type { Acl } from './acl';
import type { PolicedPort } from './policed-port';

/** The `external_ids` key whose value marks a row as one installation's. */
export const OWNER_KEY = 'portcullis:installation';

/** The columns that we set, by northbound table. */
export interface Columns {
  ACL: Acl;
  Address_Set: { name: string };
  DHCP_Options: { cidr: string; options: Record<string, string> };
  Logical_Switch: { name: string; other_config: Record<string, string> };
  Logical_Switch_Port: {
    name: string;
    type: '' | 'localnet';
    addresses: string[];
    port_security: string[];
    enabled: boolean;
    dhcpv4_options: string | null;
    options: Record<string, string>;
    tag_request: number | null;
    tag?: number | null;
  };
  Meter: { name: string; unit: 'pktps'; fair: true; bands: string[] };
  Meter_Band: { action: 'drop'; rate: number; burst_size: number };
  Port_Group: { name: string };
}

export type Table = keyof Columns;

/** Set columns whose elements come from many objects, as `Element`s. */
export const COLLECTED_COLUMNS = {
  ACL: [],
  Address_Set: ['addresses'],
  DHCP_Options: [],
  Logical_Switch: ['ports', 'acls'],
  Logical_Switch_Port: [],
  Meter: [],
  Meter_Band: [],
  Port_Group: ['ports', 'acls'],
} as const satisfies Record<Table, readonly string[]>;

export type CollectedColumn = (typeof COLLECTED_COLUMNS)[Table][number];

export type DesiredRow = {
  [Name in Table]: {
    table: Name;
    uuid: string;
    columns: Columns[Name];
    /** Its `external_ids`, apart from the owner's mark. */
    labels: Record<string, string>;
    /** A row without which this one must not be written. */
    needs?: string;
  };
}[Table];

/** One element of another row's set: a port in a switch, an ACL in a group, an address in a set. */
export interface Element {
  row: string;
  column: CollectedColumn;
  value: string;
}

export interface GroupRule {
  rule: Rule;
  stateful: boolean;
}

/** All that one object puts into the northbound database. Objects compile one at a time. */
export interface Fragment {
  rows: DesiredRow[];
  elements: Element[];
  /** What it is a part of: a rule's group; an interface's network and groups. */
  within: ObjectKey[];
  /** What a rule takes its ports or its remote addresses from. */
  reads: ObjectKey[];
  /** A rule has no row of its own: its group's rules are merged into ACLs. */
  rule?: GroupRule;
  /** An interface that another backend enforces. */
  isElsewhere?: true;
  /** An interface in monitor mode. */
  isMonitored?: true;
  /** An interface whose port operator rules may apply to. */
  policed?: PolicedPort;
}

export function fragment(parts: Partial<Fragment>): Fragment {
  return { rows: [], elements: [], within: [], reads: [], ...parts };
}
