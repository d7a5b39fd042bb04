import type { RuleDraft } from '@/lib/policy/normalize-rule';
import { quoted } from '@/lib/policy/parsed';

import { familyOfAddress, isIcmp } from '../rule-words';
import { type PlanBuilder, skip } from './builder';
import { isAnyWord, readDirection, readPortsCell, withoutDecimals } from './cells';
import { Fields, headingKey } from './fields';
import { ImportError } from './plan';
import type { Table } from './table';

type Range = Pick<RuleDraft, 'port_range_min' | 'port_range_max'>;

/** An empty cell means "all" here, so a column that was left out would widen every rule. */
const REQUIRED = ['IP Protocol', 'IP Range', 'Port Range', 'Direction', 'Remote Security Group'];
const OPTIONAL = ['ID', 'Ethertype', 'Remote Address Group', 'Security Group'];
const REQUIRED_KEYS = REQUIRED.map(headingKey);

export const OPENSTACK_HEADINGS: ReadonlySet<string> = new Set(
  [...REQUIRED, ...OPTIONAL].map(headingKey),
);

const USE_API = "Neutron's API, or openstack security group show, keeps it.";

/** Requests and replies, in both families. They have no code but 0. */
const ECHO_TYPES = [0, 8, 128, 129];

export function isOpenstackList(keys: readonly string[]): boolean {
  return keys.includes('ipprotocol') && (keys.includes('iprange') || keys.includes('id'));
}

export function readOpenstackJson(plan: PlanBuilder, items: readonly unknown[]): void {
  checkColumns(plan, Object.keys(Object(items[0])).map(headingKey));
  items.forEach((item, index) => {
    plan.entry(`Rule ${index + 1}`, () => {
      const row = Fields.of(item);
      if (!REQUIRED_KEYS.every((key) => row.has(key))) skip('It lacks fields that others have.');
      readRow(plan, row);
    });
  });
}

export function readOpenstackTable(plan: PlanBuilder, { headings, rows }: Table): void {
  const keys = headings.map(headingKey);
  const repeated = keys.findIndex((key, at) => key !== '' && keys.indexOf(key) < at);
  if (repeated >= 0) throw new ImportError(`Two columns are headed ${headings[repeated]}.`);
  checkColumns(plan, keys);
  const width = keys.findLastIndex((key) => OPENSTACK_HEADINGS.has(key)) + 1;
  const isDrawn = keys[0] === '';
  for (const { number, cells } of rows) {
    // A table that was fitted to a terminal may have cut 10.0.0.0/24 after its 2.
    if (isDrawn && cells[0] === '' && cells[keys.indexOf('direction')] === '') {
      throw new ImportError(`Row ${number} continues the one above. List the rules with -f json.`);
    }
    plan.entry(`Row ${number}`, () => {
      if (cells.length < width || cells.slice(keys.length).some(Boolean)) {
        skip(`It has ${cells.length} cells, and there are ${keys.length} headings.`);
      }
      readRow(plan, new Fields(new Map(keys.slice(0, width).map((key, at) => [key, cells[at]]))));
    });
  }
}

function checkColumns(plan: PlanBuilder, keys: readonly string[]): void {
  const missing = REQUIRED.filter((heading) => !keys.includes(headingKey(heading)));
  if (missing.length > 0) {
    const remedy = 'List the rules again with --long, and without -c.';
    throw new ImportError(`This rule list has no column ${missing.join(' or ')}. ${remedy}`);
  }
  plan.hidesAddressGroups = !keys.includes('remoteaddressgroup');
  if (plan.hidesAddressGroups) {
    plan.warn(
      'It has no column Remote Address Group. If the cloud has address groups, their rules show here as open to anywhere: list them with a newer client.',
    );
  }
}

function readRow(plan: PlanBuilder, row: Fields): void {
  // The client's table format prints Python's null.
  const given = (key: string): string | null => row.text(key).replace(/^None$/, '') || null;
  const direction = readDirection(row.keyword('direction'));
  const group = row.has('securitygroup')
    ? plan.group({ id: row.text('securitygroup') })
    : plan.unnamedGroup();
  const [remoteGroup, addressGroup] = [given('remotesecuritygroup'), given('remoteaddressgroup')];
  const range = given('iprange');
  const named = withoutDecimals(row.keyword('ipprotocol').replace(/^none$/, '') || 'any');
  const protocol = isAnyWord(named) ? null : named;
  const ports = given('portrange');
  plan.listedAs(String(row.raw('id') ?? '').trim());
  plan.rule(group, {
    direction,
    ethertype:
      given('ethertype') ?? familyOfAddress(range ?? skip('It has no Ethertype or IP Range.')),
    protocol,
    ...(isIcmp(protocol) ? readIcmp(plan, ports) : readRange(ports)),
    // The client fills in 0.0.0.0/0 or ::/0 beside a group.
    remote_ip_prefix: remoteGroup || addressGroup ? null : range,
    remote_group_id: remoteGroup,
    remote_address_group_id: addressGroup,
  });
}

function readRange(cell: string | null): Range {
  if (cell === null) return {};
  const [range, ...others] = readPortsCell(cell).ranges;
  if (!range || others.length > 0) skip(`${quoted(cell)} is not one range, such as 80:90.`);
  return { port_range_min: range.min, port_range_max: range.max };
}

/** The command prints a type or code of 0 as it prints "all": not at all. */
function readIcmp(plan: PlanBuilder, cell: string | null): Range {
  if (cell === null) {
    plan.doubt(
      `This format prints all ICMP and type 0 alike. Write any or type=0 as its Port Range. ${USE_API}`,
    );
    return { port_range_min: 0, port_range_max: 0 };
  }
  if (isAnyWord(cell)) return {};
  const [, type, code] = /^type=(\d+)(?::code=(\d+|any))?$/i.exec(cell.replaceAll(' ', '')) ?? [];
  if (type === undefined) skip(`${quoted(cell)} is not an ICMP type such as type=3:code=4.`);
  if (code === undefined && !ECHO_TYPES.includes(Number(type))) {
    plan.doubt(
      `This format prints every code and code 0 alike. Add :code=any or :code=0 to its Port Range. ${USE_API}`,
    );
  }
  return { port_range_min: type, port_range_max: code && isAnyWord(code) ? null : (code ?? 0) };
}
