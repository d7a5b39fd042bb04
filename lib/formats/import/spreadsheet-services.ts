import { ICMP_TYPES } from '@/lib/policy/icmp-types';
import type { RuleDraft } from '@/lib/policy/normalize-rule';
import { quoted } from '@/lib/policy/parsed';

import { familiesOf, hasPorts, isIcmp } from '../rule-words';
import { skip } from './builder';
import { isAnyWord, readPortsCell, withoutDecimals } from './cells';
import type { Fields } from './fields';

type Selector = Pick<RuleDraft, 'port_range_min' | 'port_range_max' | 'port_group_id'>;

interface Service {
  protocol: string | null;
  selectors: Selector[];
}

const MOST_PROTOCOLS = 10;
const EVERYTHING: Selector[] = [{}];
const NOT_APPLICABLE = /^(|n\/a|[-–—])$/i;

/** The protocols of a row, such as both of `tcp/udp`, each with its ports or ICMP message. */
export function readServices(row: Fields): Service[] {
  const sourcePorts = row.text('sourcePorts');
  if (!NOT_APPLICABLE.test(sourcePorts) && !isAnyWord(sourcePorts)) {
    skip(`It is limited to source port ${quoted(sourcePorts)}, which a rule cannot match.`);
  }
  const cell = withoutDecimals(row.keyword('protocol'));
  if (cell === '') skip('The protocol is empty. For every protocol, write "any".');
  // To OpenStack it is protocol 0, and to Cisco every protocol.
  if (cell === 'ip') skip('The protocol "ip" is ambiguous. For every protocol, write "any".');
  const names = cell === 'both' ? ['tcp', 'udp'] : cell.split(/[/,+&]/).map((name) => name.trim());
  if (names.length > MOST_PROTOCOLS) skip(`A row may have ${MOST_PROTOCOLS} protocols at most.`);
  if (names.some(isIcmp) && names.some(hasPorts) && !isAnyWord(portsCell(row))) {
    skip('Its ports would be read as an ICMP type. Give ICMP a row of its own.');
  }
  return names.map((name) => {
    const protocol = isAnyWord(name) || name === '-1' ? null : name;
    const selectors = isIcmp(protocol) ? [readIcmp(row, name)] : readPorts(row, protocol);
    return { protocol, selectors };
  });
}

function portsCell(row: Fields): string {
  const ends = [row.text('firstPort'), row.text('lastPort')].map(withoutDecimals).filter(Boolean);
  const ports = row.text('ports');
  if (ports && ends.length > 0) skip('It gives its ports in two ways. Keep one.');
  return ports || ends.join('-');
}

function readPorts(row: Fields, protocol: string | null): Selector[] {
  if (row.text('icmpType') || row.text('icmpCode')) skip('Only ICMP has a type and a code.');
  const cell = portsCell(row);
  const portGroup = row.text('portGroup');
  if (portGroup && cell) skip('It has both ports and a port group. Keep one.');
  if (portGroup) return [{ port_group_id: portGroup }];
  if (NOT_APPLICABLE.test(cell)) {
    return hasPorts(protocol) ? skip('It has no ports. For every port, write "all".') : EVERYTHING;
  }
  const ports = readPortsCell(cell);
  if (ports.protocol && ports.protocol !== protocol) {
    skip(`The ports are for ${ports.protocol}, and the protocol is ${protocol ?? 'any'}.`);
  }
  if (ports.all) return EVERYTHING;
  return ports.ranges.map(({ min, max }) => ({ port_range_min: min, port_range_max: max }));
}

function readIcmp(row: Fields, protocol: string): Selector {
  const [type, code, first, last] = ['icmpType', 'icmpCode', 'firstPort', 'lastPort'].map((key) =>
    withoutDecimals(row.text(key)).replace(/^(-1|any|all)$/i, ''),
  );
  const stated = type || code ? [type, code] : [first, last];
  const written = stated.some(Boolean) ? `type ${stated[0]} code ${stated[1]}` : '';
  const ports = row.text('ports').replace(NOT_APPLICABLE, '');
  if (row.text('portGroup') || (ports && written)) skip('ICMP has a type and a code, not ports.');

  const text = withoutDecimals(ports || written.replace(/ code $/, '')).toLowerCase();
  if (text === '' || isAnyWord(text)) return {};
  const [, name, number] =
    /^(?:type[ =]?)?([a-z-]+|\d+)(?:[ ,:]+code[ =]?(\d+))?$/.exec(text) ?? [];
  const types = ICMP_TYPES[familiesOf(protocol)[0] === 'IPv4' ? 4 : 6];
  const known = [...types].find(([, each]) => each === name)?.[0];
  if (name === undefined || (known === undefined && !/^\d/.test(name))) {
    skip(`${quoted(text)} is not an ICMP message such as echo-request or "type 3 code 4".`);
  }
  return { port_range_min: known ?? name, port_range_max: number };
}
