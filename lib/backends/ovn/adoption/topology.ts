import { noteUuid } from '@/lib/compile/ovn/adopted';
import { type PortTerm, portTermOf, precedenceOf } from '@/lib/compile/ovn/foreign-acl';
import {
  dhcpDrops,
  mayDropReplies,
  mayOpenOtherFrames,
  type OwnersSwitch,
} from '@/lib/compile/ovn/owners';
import { OWNER_KEY } from '@/lib/compile/ovn/rows';
import { claimsOf } from '@/lib/formats/port-claims';
import type { ForeignPort } from '@/lib/model/foreign-ports';
import type { ForeignAcl } from '@/lib/model/schemas/adoption';
import type { Row } from '@/lib/ovsdb';

import type { DesiredState } from '../desired';
import { isMarked, type LiveRow, type LiveRows, type NorthboundTables } from '../northbound';
import { ownersPortSecurity } from '../pin-operations';
import { isAfterBalancing, OwnersSwitches } from './owners-switch';

type SwitchRow = Row<NorthboundTables['Logical_Switch']>;
type PortRow = Row<NorthboundTables['Logical_Switch_Port']>;

interface SwitchAcls {
  foreign: { acl: ForeignAcl; term: PortTerm | undefined }[];
  isTracking: boolean;
  /** It has no ACL at all, ours included. */
  isBare: boolean;
  owners?: OwnersSwitch;
  hazards?: string[];
  opensByTracking?: boolean;
}

const UNTRACKED =
  'A foreign allow-stateless ACL keeps packets from connection tracking, so replies to them pass only where a rule admits them.';

const LEASES =
  'A port that enforces its groups takes DHCP replies from any server, though a foreign ACL may drop them now.';

const OTHER_FRAMES =
  'A port that enforces its groups sends and takes frames that are not IP, though default_acl_drop may drop them now.';

/** The ports that others made, and the ACLs around them. Good until the northbound rows change. */
export class Topology {
  readonly byUuid = new Map<string, ForeignPort>();
  readonly byName = new Map<string, ForeignPort>();
  private readonly aclsBySwitch = new Map<SwitchRow, SwitchAcls>();
  private readonly membersByGroup = new Map<string, ReadonlySet<string>>();
  private switches: OwnersSwitches | undefined;

  constructor(
    private readonly live: LiveRows,
    private readonly desired: DesiredState,
  ) {
    for (const { name, ports } of live.table('Port_Group').values()) {
      this.membersByGroup.set(name, ports);
    }
    for (const [switchUuid, holder] of live.table('Logical_Switch')) {
      for (const uuid of holder.ports) {
        const row = live.table('Logical_Switch_Port').get(uuid);
        if (!row || this.isOurs(uuid, row)) continue;
        const port = this.describe(uuid, row, switchUuid, holder);
        this.byUuid.set(uuid, port);
        this.byName.set(port.name, port);
      }
    }
  }

  private isOurs(uuid: string, row: LiveRow): boolean {
    return isMarked(row, this.desired.installationId) || this.desired.rows.has(uuid);
  }

  private describe(uuid: string, row: PortRow, switchUuid: string, holder: SwitchRow): ForeignPort {
    const note = this.live.table('Address_Set').get(noteUuid(uuid));
    const dhcp = this.live.table('DHCP_Options').get(row.dhcpv4_options ?? '');
    const portSecurity = ownersPortSecurity(row.port_security, note);
    const subnets = [holder.other_config.get('subnet') ?? [], dhcp?.cidr ?? []].flat();
    let known: ForeignAcl[] | undefined;
    const acls = (): ForeignAcl[] =>
      (known ??= this.aclsOn(holder)
        .foreign.filter(({ term }) => this.mayMatch(term, uuid, row.name))
        .map(({ acl }) => acl));
    return {
      id: uuid,
      name: row.name,
      host: '',
      switch: { id: switchUuid, name: holder.name },
      claims: claimsOf(row.addresses, row.dynamic_addresses),
      portSecurity,
      subnets,
      obstacle: this.obstacleOf(row, note, this.isOurs(switchUuid, holder)),
      acls,
      warnings: () => (this.aclsOn(holder).isTracking ? [] : [trackingWarning(holder.name)]),
      surroundings: () => ({
        switch: this.ownersRulesOn(holder),
        portName: row.name,
        portSecurity,
        subnets,
      }),
      opensByTracking: () => this.opensByTracking(holder),
      hazards: () => [
        ...(this.aclsOn(holder).hazards ??= this.hazardsOn(holder)),
        ...(acls().some(({ action }) => action === 'allow-stateless') ? [UNTRACKED] : []),
        ...(dhcpDrops(this.ownersRulesOn(holder), row.name) === 'aimed' ? [LEASES] : []),
        ...(this.opensOtherFrames(holder, row.name) ? [OTHER_FRAMES] : []),
      ],
    };
  }

  private ownersRulesOn(holder: SwitchRow): OwnersSwitch {
    const found = this.aclsOn(holder);
    this.switches ??= new OwnersSwitches(this.live, (uuid, row) => this.isOurs(uuid, row));
    return (found.owners ??= this.switches.read(
      holder,
      found.foreign.map(({ acl }) => acl.id),
    ));
  }

  /** Our first ACLs change how OVN treats every port of the switch. */
  private hazardsOn(holder: SwitchRow): string[] {
    const { isBare } = this.aclsOn(holder);
    const owners = this.ownersRulesOn(holder);
    if (isBare && owners.dropsByDefault && holder.ports.size > 1) {
      return [
        `OVN's default_acl_drop is on, and ${holder.name} has no ACL yet. Ours will cut off every port there that is not adopted.`,
      ];
    }
    if (!this.opensByTracking(holder)) return [];
    return [
      `Once a stateful group turns on connection tracking, replies pass on every port of ${holder.name}, also where its owner's ACLs drop them now.`,
    ];
  }

  private opensOtherFrames(holder: SwitchRow, portName: string): boolean {
    return !this.aclsOn(holder).isBare && mayOpenOtherFrames(this.ownersRulesOn(holder), portName);
  }

  private opensByTracking(holder: SwitchRow): boolean {
    const found = this.aclsOn(holder);
    const losesReplies = (uuid: string): boolean => {
      const name = this.live.table('Logical_Switch_Port').get(uuid)?.name;
      return name !== undefined && mayDropReplies(this.ownersRulesOn(holder), name);
    };
    return (found.opensByTracking ??= !found.isTracking && [...holder.ports].some(losesReplies));
  }

  private obstacleOf(
    { type, addresses, external_ids }: PortRow,
    note: LiveRow | undefined,
    isOnOurSwitch: boolean,
  ): string | undefined {
    if (type !== '' || addresses.has('router')) {
      return `It is a ${type || 'router'} port, not a guest's.`;
    }
    if (external_ids.has(OWNER_KEY) || (note && !isMarked(note, this.desired.installationId))) {
      return 'Another installation of Portcullis manages it.';
    }
    return isOnOurSwitch ? "It is on one of Portcullis's own switches." : undefined;
  }

  private mayMatch(term: PortTerm | undefined, uuid: string, name: string): boolean {
    if (!term) return true;
    if ('port' in term) return term.port === name;
    return this.membersByGroup.get(term.group)?.has(uuid) ?? true;
  }

  /** A Port_Group's ACLs apply on every switch that has one of its ports. */
  private aclsOn(holder: SwitchRow): SwitchAcls {
    const known = this.aclsBySwitch.get(holder);
    if (known) return known;
    const places = new Map<string, string | null>();
    for (const { name, ports, acls } of this.live.table('Port_Group').values()) {
      if (![...ports].some((port) => holder.ports.has(port))) continue;
      for (const uuid of acls) places.set(uuid, name);
    }
    for (const uuid of holder.acls) places.set(uuid, null);

    const found: SwitchAcls = { foreign: [], isTracking: false, isBare: places.size === 0 };
    for (const [id, port_group] of places) {
      const row = this.live.table('ACL').get(id);
      if (row?.action === 'allow-related') found.isTracking = true;
      if (!row || this.isOurs(id, row)) continue;
      const { direction, priority, match, action } = row;
      const precedence = precedenceOf({
        priority,
        action,
        isAfterBalancing: isAfterBalancing(row),
      });
      const acl = { id, direction, priority, match, action, port_group, ...precedence };
      found.foreign.push({ acl, term: portTermOf(direction, match) });
    }
    found.foreign.sort(
      (a, b) => b.acl.priority - a.acl.priority || a.acl.id.localeCompare(b.acl.id),
    );
    this.aclsBySwitch.set(holder, found);
    return found;
  }
}

function trackingWarning(switchName: string): string {
  return `The first stateful ACL on ${switchName} turns on connection tracking for all of its ports, which can break asymmetric routes`;
}
