import type { RuleDraft } from '@/lib/policy/normalize-rule';
import { splitList } from '@/lib/policy/parse-addresses';
import { quoted } from '@/lib/policy/parsed';
import type { Direction, Ethertype } from '@/lib/policy/rule';

import { familiesOf, familyOfAddress } from '../rule-words';
import { type PlanBuilder, skip } from './builder';
import { isAnyWord, withoutDecimals } from './cells';
import type { Fields } from './fields';

type Remote = Omit<RuleDraft, 'direction'>;

interface Context {
  direction: Direction;
  protocol: string | null;
  group: string;
  /** Of every group in the file. */
  groupNames: ReadonlySet<string>;
}

const LIKE_AN_ADDRESS = /^(\d+\.\d|\d+\/\d|[\da-f]*:[\da-f]*:)/i;
const LONGEST_LIST = 500_000;

/** The far ends of a row: one for each prefix, or for each family of a group or of "any". */
export function readRemotes(
  plan: PlanBuilder,
  row: Fields,
  { direction, protocol, group, groupNames }: Context,
): Remote[] {
  const stated = readFamily(row.text('family'));
  const families = familiesOf(protocol).filter((family) => family === (stated ?? family));
  const check = (family: Ethertype): Ethertype => {
    if (families.includes(family)) return family;
    if (stated && stated !== family) skip(`The family is ${stated}, and an address is ${family}.`);
    return skip(`Protocol ${protocol} does not run over ${family}. IPv4 has icmp, IPv6 icmpv6.`);
  };
  if (stated) check(stated);
  const inEachFamily = (remote: Remote): Remote[] =>
    families.map((ethertype) => ({ ...remote, ethertype }));

  const cell = farEnd(row, direction);
  const [remoteGroup, addressGroup] = [farGroup(row, direction), row.text('addressGroup')];
  // A group wins over the address beside it, which tools fill with 0.0.0.0/0.
  if (remoteGroup || addressGroup) {
    if (![remoteGroup, addressGroup, '', '0.0.0.0/0', '::/0'].includes(cell) && !isAnyWord(cell)) {
      plan.warn(`It is read as naming a group. The ${quoted(cell)} beside it is not used.`);
    }
    return inEachFamily({
      remote_group_id: remoteGroup || null,
      remote_address_group_id: addressGroup || null,
    });
  }
  if (cell === '') skip('The remote is empty. For every address, write "any".');
  if (isAnyWord(cell)) {
    if (!groupNames.has(cell) || row.has('remoteGroup')) return inEachFamily({});
    skip(`${quoted(cell)} is also a group. Write 0.0.0.0/0, or add a column "remote group".`);
  }
  if (!LIKE_AN_ADDRESS.test(cell)) {
    return inEachFamily({ remote_group_id: /^self$/i.test(cell) ? group : cell });
  }
  if (cell.length > LONGEST_LIST) skip(`The remote is longer than ${LONGEST_LIST} characters.`);
  return splitList(cell.replace(/ ?\/ ?/g, '/')).map((prefix) => {
    if (/^(0\.0\.0\.0|::)$/.test(prefix)) skip(`For every address, write ${prefix}/0.`);
    // As in "10.0.0.0 255.0.0.0", which is no list of two hosts.
    if (/^(255|0)\.[\d.]+$/.test(prefix)) skip(`Write the mask ${prefix} as a length, as in /24.`);
    return { ethertype: check(familyOfAddress(prefix)), remote_ip_prefix: prefix };
  });
}

/** With both a source and a destination, the near end must be the whole group. */
function farEnd(row: Fields, direction: Direction): string {
  const [far, near] =
    direction === 'ingress' ? ['source', 'destination'] : ['destination', 'source'];
  if (!row.has(far) && !row.has('remote') && row.text(near)) {
    skip(`An ${direction} rule needs a ${far}. If ${near} is the far end, head it "remote".`);
  }
  const own = row.text(near);
  if (!isWholeGroup(row, own)) {
    skip(`It is limited to the ${near} ${quoted(own)}, and a rule holds for its whole group.`);
  }
  if (row.text(far) && row.text('remote')) skip(`It has both a remote and a ${far}. Keep one.`);
  return row.text(far) || row.text('remote');
}

/** The source of an egress rule is its near end. */
function farGroup(row: Fields, direction: Direction): string {
  const [remote, source] = [row.text('remoteGroup'), row.text('sourceGroup')];
  if (direction === 'ingress') {
    return remote && source ? skip('It has both a remote and a source group.') : remote || source;
  }
  if (isWholeGroup(row, source)) return remote;
  return skip(
    `An egress rule needs a destination. If ${quoted(source)} is the far end, head it "remote group".`,
  );
}

function isWholeGroup(row: Fields, cell: string): boolean {
  return /^(self)?$/i.test(cell) || isAnyWord(cell) || cell === row.text('group');
}

function readFamily(cell: string): Ethertype | undefined {
  const [, version] = /^(?:ip ?)?v?([46])$/i.exec(withoutDecimals(cell)) ?? [];
  if (version) return version === '4' ? 'IPv4' : 'IPv6';
  if (cell === '' || /^(both|any|all)$/i.test(cell)) return undefined;
  return skip(`The family is IPv4, IPv6 or both, not ${quoted(cell)}.`);
}
