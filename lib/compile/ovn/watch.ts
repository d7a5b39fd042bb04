import type { Direction } from '@/lib/policy/rule';

import { type Acl, PRIORITY } from './acl';
import { compileDefaultDeny } from './default-deny';
import { adoptedSetUuid, aclsIn } from './link-services';
import { adoptedSetName, monitorSetName, numberedUuid, slotName } from './names';
import { type DesiredRow, type Fragment, fragment } from './rows';

/** Packets a second that are reported of one port, and how many may come at once. */
export const DROP_METER = { rate: 100, burst: 1000 };

/** By which a chassis's agent knows our drops among OVN's other messages. */
export const DROP_LOG_NAMES: Record<Direction, string> = {
  ingress: 'portcullis-deny-ingress',
  egress: 'portcullis-deny-egress',
};

/** For an operator policy's ACL, whose meter all ports share: the agent must not take its losses for one port's. */
export const OPERATOR_LOG_NAMES: Record<Direction, string> = {
  ingress: 'portcullis-operator-ingress',
  egress: 'portcullis-operator-egress',
};

/** The bit of `ct_label`, unused by OVN, that marks a connection as tracked the wrong way round. */
export const TURNED_BIT = 31;

/** Any further ports on one chassis share slots. */
export const MOST_SLOTS = 1024;

const NUMBER = { monitor: 0x300, meter: 0x310, turned: 0x320, slots: 0x1000 };
const ROWS_PER_SLOT = 4;
const ENDS = { ingress: ['to-lport', 'outport'], egress: ['from-lport', 'inport'] } as const;

/** The Port_Group of the interfaces in monitor mode. */
export function monitorSetUuid(installationId: string): string {
  return numberedUuid(installationId, NUMBER.monitor);
}

export function slotUuid(installationId: string, slot: number): string {
  return numberedUuid(installationId, NUMBER.slots + slot * ROWS_PER_SLOT);
}

/** The inverse of `slotUuid`. */
export function slotOf(installationId: string, uuid: string): number | undefined {
  const slot = (Number.parseInt(uuid.slice(30), 16) - NUMBER.slots) / ROWS_PER_SLOT;
  const isSlot = Number.isInteger(slot) && slot >= 0 && uuid === slotUuid(installationId, slot);
  return isSlot ? slot : undefined;
}

/** It admits and drops nothing, so an owner's ACLs stay in charge. Its ACL only makes OVN track connections. */
export function compileMonitorSet(installationId: string): Fragment {
  return groupWith(installationId, NUMBER.monitor, monitorSetName(installationId), {
    'track-connections': {
      direction: 'to-lport',
      priority: 1,
      match: '0',
      action: 'allow-related',
    },
  });
}

/**
 * OVN meters a log by its ACL, so under one default deny a flooding guest would hide all others. Hence
 * each slot has a deny of its own, and the ports of one chassis are in different slots. Slot 0 logs
 * nothing. The common deny moves one priority down, where it still holds for every port.
 */
export function compileWatchSlots(installationId: string, slots: number): Fragment {
  const common = compileDefaultDeny(installationId).rows.flatMap((row): DesiredRow[] => {
    if (row.table !== 'ACL' || row.columns.priority !== PRIORITY.defaultDeny) return [];
    const priority = slots > 0 ? PRIORITY.belowSlots : PRIORITY.defaultDeny;
    return [{ ...row, columns: { ...row.columns, priority } }];
  });
  if (slots === 0) return fragment({ rows: common });
  const parts = [
    fragment({ rows: [...common, ...meterRows(installationId)] }),
    compileTurned(installationId),
    ...Array.from({ length: slots + 1 }, (_, slot) => compileSlot(installationId, slot)),
  ];
  return fragment({
    rows: parts.flatMap(({ rows }) => rows),
    elements: parts.flatMap(({ elements }) => elements),
  });
}

function compileSlot(installationId: string, slot: number): Fragment {
  const name = slotName(installationId, slot);
  const deny = (end: Direction): Acl => ({
    direction: ENDS[end][0],
    priority: PRIORITY.defaultDeny,
    match: `${ENDS[end][1]} == @${name} && ip`,
    action: 'drop',
    ...(slot > 0 && dropLog(installationId, end)),
  });
  const acls = { 'slot-deny-ingress': deny('ingress'), 'slot-deny-egress': deny('egress') };
  return groupWith(installationId, NUMBER.slots + slot * ROWS_PER_SLOT, name, acls);
}

/** Has a drop reported to the chassis's agent. Its meter exists only while there are slots. */
export function dropLog(
  installationId: string,
  direction: Direction,
  isShared = false,
): Partial<Acl> {
  // At this severity ovn-controller writes no line.
  return {
    log: true,
    severity: 'debug',
    name: (isShared ? OPERATOR_LOG_NAMES : DROP_LOG_NAMES)[direction],
    meter: meterName(installationId),
  };
}

/** Only an agent sets the label, on an adopted port's older connection that the rules admit. */
function compileTurned(installationId: string): Fragment {
  const admit = (end: Direction): Acl => ({
    direction: ENDS[end][0],
    priority: PRIORITY.allow,
    match: `${ENDS[end][1]} == @${adoptedSetName(installationId)} && ip && ct.est && ct_label[${TURNED_BIT}] == 1`,
    action: 'allow',
  });
  return aclsIn(adoptedSetUuid(installationId), installationId, NUMBER.turned, {
    'allow-turned-ingress': admit('ingress'),
    'allow-turned-egress': admit('egress'),
  });
}

function meterName(installationId: string): string {
  return `portcullis-drops-${installationId}`;
}

function meterRows(installationId: string): DesiredRow[] {
  const [uuid, band] = [0, 1].map((at) => numberedUuid(installationId, NUMBER.meter + at)) as [
    string,
    string,
  ];
  const { rate, burst } = DROP_METER;
  return [
    {
      table: 'Meter',
      uuid,
      columns: { name: meterName(installationId), unit: 'pktps', fair: true, bands: [band] },
      labels: {},
    },
    {
      table: 'Meter_Band',
      uuid: band,
      columns: { action: 'drop', rate, burst_size: burst },
      labels: {},
      needs: uuid,
    },
  ];
}

function groupWith(
  installationId: string,
  number: number,
  name: string,
  acls: Record<string, Acl>,
): Fragment {
  const uuid = numberedUuid(installationId, number);
  const { rows, elements } = aclsIn(uuid, installationId, number + 1, acls);
  return fragment({
    rows: [{ table: 'Port_Group', uuid, columns: { name }, labels: {} }, ...rows],
    elements,
  });
}
