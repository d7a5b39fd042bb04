import type { Family } from '@/lib/policy/prefix';

import { type Match, printInteger, printMatch } from './match';

/** An address of the packet, or of the first packet of its connection. */
export interface AddressField {
  family: Family;
  end: 'source' | 'destination';
  isOriginal: boolean;
}

export type Action =
  | { kind: 'output'; port: number }
  | { kind: 'normal' }
  | { kind: 'set'; register: 'reg6' | 'reg7'; value: number }
  | { kind: 'set-bit'; register: 'reg6' | 'reg7'; bit: number }
  /** These two are about `reg7`. */
  | { kind: 'set-bits'; bit: number; width: number; value: number }
  | { kind: 'copy-bit'; from: number; to: number }
  | { kind: 'copy'; from: AddressField; to: AddressField }
  | { kind: 'push' | 'pop'; field: AddressField }
  | { kind: 'resubmit'; table: number }
  | { kind: 'clone'; actions: readonly Action[] }
  /** Looks the packet up in a conntrack zone, and goes on in a table. */
  | { kind: 'track'; zone: number; table: number }
  /** Sets these bits of the connection's label. With `table`, the packet goes on there, and shows them. */
  | { kind: 'commit'; zone: number; labelBits: readonly number[]; table?: number }
  | { kind: 'forget-connection' }
  /** One of the two halves of a conjunctive match; see ovs-fields(7). */
  | { kind: 'clause'; conjunction: number; half: 1 | 2 }
  | { kind: 'push-vlan'; vlan: number }
  | { kind: 'pop-vlan' }
  /**
   * Adds a flow for frames to this one's sender, in its VLAN. That flow matches `stage` in `reg7`,
   * and puts the sender's port in the register's upper half.
   */
  | { kind: 'learn'; table: number; priority: number; cookie: string; stage: number }
  /** Sends a copy to the agent, as far as the meter with the object's id lets it. */
  | { kind: 'report'; id: number }
  /** Does nothing, but can be read back from the switch. */
  | { kind: 'note'; value: number };

/** The agent's controller id, which keeps its reports from any controller of the bridge's owner. */
export const WATCHER_ID = 0x5053;
const REPORTED_BYTES = 256;
const VLAN_PRESENT = 0x1000;
/** The age and size of Open vSwitch's own MAC table. */
const MAC_TABLE = 'hard_timeout=300,limit=8192';

export interface Flow {
  table: number;
  priority: number;
  match: Match;
  /** None means drop. */
  actions: readonly Action[];
}

/**
 * Prints flows for `ovs-ofctl`, without their cookie. The switch keeps one flow for each table,
 * priority and match, so of such twins the first wins, except that clauses are joined.
 */
export function printFlows(flows: Iterable<Flow>): string[] {
  const actionsByKey = new Map<string, Action[]>();
  for (const { table, priority, match, actions } of flows) {
    const place = `table=${printInteger(table)},priority=${printInteger(priority)}`;
    const fields = printMatch(match);
    const key = fields ? `${place},${fields}` : place;
    const twin = actionsByKey.get(key);
    if (!twin) actionsByKey.set(key, [...actions]);
    else if (twin[0]?.kind === 'clause') twin.push(...actions);
  }
  return Array.from(actionsByKey, ([key, actions]) => `${key} actions=${printActions(actions)}`);
}

/** Finds the value of a `note` action in a flow, or in a trace, that Open vSwitch printed. */
export function readNote(text: string): number | undefined {
  const [, bytes] = /\bnote:((?:[\da-f]{2}\.){3}[\da-f]{2})/.exec(text) ?? [];
  return bytes === undefined ? undefined : Number.parseInt(bytes.replaceAll('.', ''), 16);
}

export function printActions(actions: readonly Action[]): string {
  return actions.map(printAction).join(',') || 'drop';
}

function printField({ family, end, isOriginal }: AddressField): string {
  return `${isOriginal ? 'ct_' : ''}${family === 4 ? 'nw' : 'ipv6'}_${end === 'source' ? 'src' : 'dst'}[]`;
}

function printAction(action: Action): string {
  const number = printInteger;
  switch (action.kind) {
    case 'output':
      return `output:${number(action.port)}`;
    case 'normal':
      return 'NORMAL';
    case 'set':
      return `set_field:${number(action.value)}->${action.register}`;
    case 'set-bit':
      // OpenFlow 1.4 has no masked set_field, so this is the form that the switch gives back.
      return `load:1->${action.register}[${number(action.bit)}]`;
    case 'set-bits':
      return `load:${number(action.value)}->reg7[${number(action.bit)}..${number(action.bit + action.width - 1)}]`;
    case 'copy-bit':
      return `move:reg7[${number(action.from)}]->reg7[${number(action.to)}]`;
    case 'copy':
      return `move:${printField(action.from)}->${printField(action.to)}`;
    case 'push':
    case 'pop':
      return `${action.kind}:${printField(action.field)}`;
    case 'resubmit':
      return `resubmit(,${number(action.table)})`;
    case 'clone':
      return `clone(${printActions(action.actions)})`;
    case 'track':
      return `ct(table=${number(action.table)},zone=${number(action.zone)})`;
    case 'commit': {
      const table = action.table === undefined ? '' : `table=${number(action.table)},`;
      const loads = action.labelBits.map((bit) => `load:1->ct_label[${number(bit)}]`);
      return `ct(commit,${table}zone=${number(action.zone)},exec(${loads.join()}))`;
    }
    case 'forget-connection':
      return 'ct_clear';
    case 'clause':
      return `conjunction(${number(action.conjunction)},${action.half}/2)`;
    case 'push-vlan':
      return `push_vlan:0x8100,set_field:${number(VLAN_PRESENT + action.vlan)}->vlan_vid`;
    case 'pop-vlan':
      return 'pop_vlan';
    case 'learn':
      return (
        `learn(table=${number(action.table)},priority=${number(action.priority)},` +
        `cookie=${action.cookie},${MAC_TABLE},reg7=${number(action.stage)},` +
        'vlan_tci[0..11],eth_dst=eth_src,load:in_port[]->reg7[16..31])'
      );
    case 'report':
      return (
        `controller(max_len=${REPORTED_BYTES},id=${WATCHER_ID},` +
        `userdata=${action.id.toString(16).padStart(4, '0')},meter_id=${number(action.id)})`
      );
    case 'note':
      // The switch pads a note to six bytes.
      return `note:${action.value.toString(16).padStart(8, '0')}0000`;
  }
}
