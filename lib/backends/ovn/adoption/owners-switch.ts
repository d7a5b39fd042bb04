import type { OwnersAcl, OwnersSwitch } from '@/lib/compile/ovn/owners';
import { addressesIn, claimsOf } from '@/lib/formats/port-claims';
import type { Row } from '@/lib/ovsdb';

import { dropsByDefault } from '../global-options';
import { globalRow, type LiveRow, type LiveRows, type NorthboundTables } from '../northbound';

type Rows<Table extends keyof NorthboundTables> = Row<NorthboundTables[Table]>;

/** A quoted string is read past: a port's name may look like a reference. */
const REFERENCE = /"(?:[^"\\]|\\.)*"|([$@])([\w.]+)/g;

/** Copies out what others' ACLs on a switch depend on. Good until the northbound rows change. */
export class OwnersSwitches {
  private readonly groups = new Map<string, Rows<'Port_Group'>>();
  private readonly sets = new Map<string, Rows<'Address_Set'>>();
  private readonly ours = new Set<string>();

  constructor(
    private readonly live: LiveRows,
    isOurs: (uuid: string, row: LiveRow) => boolean,
  ) {
    for (const [uuid, row] of live.table('Port_Group')) {
      this.groups.set(row.name, row);
      if (!isOurs(uuid, row)) continue;
      for (const name of [`@${row.name}`, `$${row.name}_ip4`, `$${row.name}_ip6`])
        this.ours.add(name);
    }
    for (const [uuid, row] of live.table('Address_Set')) {
      this.sets.set(row.name, row);
      if (isOurs(uuid, row)) this.ours.add(`$${row.name}`);
    }
  }

  read(holder: Rows<'Logical_Switch'>, aclIds: readonly string[]): OwnersSwitch {
    const addressSets = new Map<string, readonly string[]>();
    const portGroups = new Map<string, ReadonlySet<string>>();
    const seen = new Set<string>();
    const acls = aclIds.flatMap((id): OwnersAcl[] => {
      const row = this.live.table('ACL').get(id);
      if (!row) return [];
      const references = [...row.match.matchAll(REFERENCE)].filter(([, sign]) => sign);
      for (const [reference, sign, name = ''] of references) {
        if (seen.has(reference)) continue;
        seen.add(reference);
        const entries = sign === '$' && this.addressesOf(name);
        if (entries) addressSets.set(name, entries);
        const members = sign === '@' ? this.portsOf(name, holder.ports) : [];
        if (members.length > 0) portGroups.set(name, new Set(members.map(({ name }) => name)));
      }
      const { tier, priority, action } = row;
      const direction = row.direction === 'to-lport' ? 'ingress' : 'egress';
      // The write that is being judged may change what a set of ours holds.
      const match = references.some(([text]) => this.ours.has(text)) ? undefined : row.match;
      return [
        { id, direction, isAfterBalancing: isAfterBalancing(row), tier, priority, action, match },
      ];
    });
    const options = globalRow(this.live)?.options;
    return {
      acls,
      addressSets,
      portGroups,
      dropsByDefault: dropsByDefault(options),
      hosts: this.hostsOn(holder),
      portCount: holder.ports.size,
    };
  }

  private hostsOn({ ports }: Rows<'Logical_Switch'>): Set<string> {
    const rows = [...ports].flatMap((id) => this.live.table('Logical_Switch_Port').get(id) ?? []);
    return new Set(
      rows.flatMap((row) => addressesIn(claimsOf(row.addresses, row.dynamic_addresses), 4) ?? []),
    );
  }

  /** OVN makes `GROUP_ip4` and `GROUP_ip6` of each Port_Group's addresses. */
  private addressesOf(name: string): string[] | undefined {
    const [, group = '', family] = /^(.*)_ip([46])$/.exec(name) ?? [];
    const set = this.sets.get(name);
    if (!this.groups.has(group)) return set && [...set.addresses];
    if (set) return undefined;
    const claims = this.portsOf(group).flatMap((port) =>
      claimsOf(port.addresses, port.dynamic_addresses),
    );
    return addressesIn(claims, family === '4' ? 4 : 6);
  }

  private portsOf(group: string, among?: ReadonlySet<string>): Rows<'Logical_Switch_Port'>[] {
    const uuids = [...(this.groups.get(group)?.ports ?? [])].filter((id) => among?.has(id) ?? true);
    return uuids.flatMap((uuid) => this.live.table('Logical_Switch_Port').get(uuid) ?? []);
  }
}

export function isAfterBalancing({ direction, options }: Rows<'ACL'>): boolean {
  return direction === 'from-lport' && options.get('apply-after-lb')?.toLowerCase() === 'true';
}
