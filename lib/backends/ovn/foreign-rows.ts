import type { DesiredRow, Table } from '@/lib/compile/ovn/rows';

import type { DesiredState } from './desired';
import {
  isMarked,
  type LiveRow,
  type LiveRows,
  type NorthboundChange,
  WRITTEN_TABLES,
} from './northbound';

const UNIQUELY_NAMED: ReadonlySet<Table> = new Set([
  'Address_Set',
  'Logical_Switch_Port',
  'Meter',
  'Port_Group',
]);

/** Rows that someone else wrote. We never change them, but they can stand in our way. */
export class ForeignRows {
  private readonly uuidByName = new Map<string, string>();
  private readonly acls = new Set<string>();
  private aclBySwitch: Map<string, string> | undefined;
  /** The taken names that `blocks` has run into. */
  private readonly contested = new Set<string>();

  constructor(
    private readonly live: LiveRows,
    private readonly desired: DesiredState,
  ) {}

  reload(): void {
    this.uuidByName.clear();
    this.contested.clear();
    this.acls.clear();
    this.aclBySwitch = undefined;
    for (const table of WRITTEN_TABLES) {
      for (const [uuid, row] of this.live.table(table)) this.note(table, uuid, row);
    }
  }

  /** Says whether an answer that `blocks` gave may no longer hold, either way. */
  update(changes: readonly NorthboundChange[]): { mayBlock: boolean; mayUnblock: boolean } {
    let mayUnblock = false;
    for (const { table, uuid, row, previous, kind } of changes) {
      if (table === 'NB_Global') continue;
      this.aclBySwitch = undefined;
      if (kind === 'insert') continue;
      this.acls.delete(uuid);
      const key = nameKey(table, { ...row, ...previous });
      if (this.uuidByName.get(key) !== uuid) continue;
      this.uuidByName.delete(key);
      if (this.contested.delete(key)) mayUnblock = true;
    }
    const namesBefore = this.uuidByName.size;
    for (const { table, uuid, row, kind } of changes) {
      if (table !== 'NB_Global' && kind !== 'delete') this.note(table, uuid, row);
    }
    return { mayBlock: this.uuidByName.size > namesBefore, mayUnblock };
  }

  /** A row that we want is ours by its UUID, even if someone has rubbed out its mark. */
  isForeign(table: Table, uuid: string): boolean {
    const row = this.live.table(table).get(uuid);
    return !!row && !isMarked(row, this.desired.installationId) && !this.desired.rows.has(uuid);
  }

  get holdsNames(): boolean {
    return this.uuidByName.size > 0;
  }

  /** Whether the row, or one that it needs, cannot be written because its name is taken. */
  blocks(row: DesiredRow | undefined): boolean {
    if (!row || this.uuidByName.size === 0) return false;
    const key = nameKey(row.table, row.columns);
    const holder = this.uuidByName.get(key);
    if (holder !== undefined && holder !== row.uuid) {
      this.contested.add(key);
      return true;
    }
    return row.needs !== undefined && this.blocks(this.desired.rows.get(row.needs));
  }

  /** A foreign ACL that OVN applies on this switch, where it could overrule any of ours. */
  aclOn(switchUuid: string): string | undefined {
    this.aclBySwitch ??= this.findAppliedAcls();
    return this.aclBySwitch.get(switchUuid);
  }

  private note(table: Table, uuid: string, row: LiveRow): void {
    if (isMarked(row, this.desired.installationId)) return;
    if (table === 'ACL') this.acls.add(uuid);
    if (UNIQUELY_NAMED.has(table)) this.uuidByName.set(nameKey(table, row), uuid);
  }

  /** A Port_Group's ACLs apply on every switch that has one of its ports, whatever they match. */
  private findAppliedAcls(): Map<string, string> {
    const found = new Map<string, string>();
    if (this.acls.size === 0) return found;
    const foreignAmong = (acls: ReadonlySet<string>): string | undefined =>
      [...acls].find((uuid) => this.isForeign('ACL', uuid));

    const aclByPort = new Map<string, string>();
    for (const { acls, ports } of this.live.table('Port_Group').values()) {
      const acl = foreignAmong(acls);
      if (acl) for (const port of ports) aclByPort.set(port, acl);
    }
    for (const [uuid, { acls, ports }] of this.live.table('Logical_Switch')) {
      const acl = foreignAmong(acls) ?? [...ports].map((port) => aclByPort.get(port)).find(Boolean);
      if (acl) found.set(uuid, acl);
    }
    return found;
  }
}

function nameKey(table: Table, columns: object): string {
  return `${table} ${'name' in columns ? String(columns.name) : ''}`;
}
