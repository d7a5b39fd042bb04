import { quoted } from '@/lib/policy/parsed';

import type { PlanBuilder } from './builder';
import { headingKey } from './fields';
import { ImportError } from './plan';

/** What a spreadsheet's columns may be headed. The first heading of each is the template's. */
export const COLUMN_HEADINGS = {
  group: ['group', 'security group', 'group name', 'security group name', 'sg'],
  direction: ['direction', 'dir'],
  protocol: ['protocol', 'proto', 'ip protocol'],
  ports: [
    'ports',
    'port',
    'port(s)',
    'port range',
    'destination port',
    'destination ports',
    'dst port',
  ],
  remote: [
    'remote',
    'cidr',
    'cidrs',
    'ip range',
    'remote ip',
    'remote ip prefix',
    'source/destination',
  ],
  description: ['description', 'comment', 'comments', 'note', 'notes', 'purpose'],
  source: ['source', 'src', 'from', 'source ip', 'source cidr', 'source address'],
  destination: ['destination', 'dst', 'to', 'destination ip', 'destination cidr'],
  remoteGroup: ['remote group', 'remote security group'],
  sourceGroup: ['source group', 'source security group'],
  addressGroup: ['address group', 'remote address group'],
  portGroup: ['port group'],
  firstPort: ['from port', 'first port', 'port from', 'port min', 'port range min', 'start port'],
  lastPort: ['to port', 'last port', 'port to', 'port max', 'port range max', 'end port'],
  sourcePorts: ['source port', 'source ports', 'src port', 'source port range'],
  icmpType: ['icmp type'],
  icmpCode: ['icmp code'],
  family: ['family', 'ethertype', 'ip version'],
  action: ['action', 'access', 'policy', 'rule action', 'allow/deny', 'permit/deny'],
  enabled: ['enabled', 'active'],
  expiry: ['expires at', 'expires', 'expiry'],
  stateful: ['stateful'],
  groupId: ['group id', 'security group id'],
} as const;

export type Column = keyof typeof COLUMN_HEADINGS;

const COLUMN_BY_KEY: ReadonlyMap<string, Column> = new Map(
  Object.entries(COLUMN_HEADINGS).flatMap(([column, headings]) =>
    headings.map((heading) => [headingKey(heading), column as Column]),
  ),
);

const NEEDED: readonly (readonly [Column, ...Column[]])[] = [
  ['direction'],
  ['protocol'],
  ['remote', 'source', 'destination', 'remoteGroup', 'sourceGroup', 'addressGroup'],
];

export function isSpreadsheetHeading(key: string): boolean {
  return COLUMN_BY_KEY.has(key);
}

/** Gives the position of each column that is there. */
export function findColumns(plan: PlanBuilder, headings: readonly string[]): Map<Column, number> {
  const columns = new Map<Column, number>();
  const ignored: string[] = [];
  headings.forEach((heading, at) => {
    const column = COLUMN_BY_KEY.get(headingKey(heading));
    const earlier = column && columns.get(column);
    if (!column) ignored.push(heading);
    else if (earlier === undefined) columns.set(column, at);
    else if (column === 'description') ignored.push(heading);
    else {
      const both = `${quoted(headings[earlier] ?? '')} and ${quoted(heading)}`;
      throw new ImportError(`The columns ${both} mean the same. Remove one.`);
    }
  });
  const missing = NEEDED.filter((any) => !any.some((column) => columns.has(column)));
  if (missing.length > 0) {
    const names = missing.map(([column]) => `"${column}"`).join(' or ');
    throw new ImportError(`No column is headed ${names}, and that is never guessed. Add it.`);
  }
  for (const heading of ignored.filter(Boolean)) {
    plan.warn(`The column ${quoted(heading)} is not read. Check that it does not limit the rules.`);
  }
  return columns;
}
