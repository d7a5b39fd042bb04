import { expect, test } from 'vitest';

import { readPolicySheet } from './policy-sheet';
import { readPrefixList } from './prefix-list';

const LIMITS = { importBytes: 100_000, importRules: 1000, jsonDepth: 64, operatorRules: 20 };

/** Each row is its cells under `headings`, and then its port. */
function read(headings: string, rows: string[], group?: string) {
  const lines = [
    `${headings},ports,direction,protocol,remote`,
    ...rows.map((row) => `${row},in,tcp,10.0.0.0/8`),
  ];
  const { rules, notes } = readPolicySheet(Buffer.from(lines.join('\n')), LIMITS, group);
  return {
    rules: rules.map(({ action, port_range_min }) => `${action} ${port_range_min}`),
    notes: notes.map(({ level, message }) => `${level}: ${message}`).join('\n'),
  };
}

test('actions are read as people write them, and lists keep the place of their row', () => {
  const rows = ['Permit,1', 'DROP,"2, 4"', 'accept,5', 'block,6', 'reject,7', 'pass,8'];
  const { rules, notes } = read('action', rows);
  expect(rules).toEqual(['allow 1', 'deny 2', 'deny 4', 'allow 5', 'deny 6', 'deny 7', 'pass 8']);
  expect(notes).toMatch(/"pass" leaves.*rejects will drop/s);
});

test.each(['Priority', 'Order', 'Rule #', 'Seq. No.', 'Rule number'])(
  '%s orders the rows as numbers',
  (heading) => {
    const { rules, notes } = read(`action,${heading}`, [
      'deny,*,4',
      'allow,100,2',
      'deny,20.0,1',
      'deny,100,3',
    ]);
    expect(rules).toEqual(['deny 1', 'allow 2', 'deny 3', 'deny 4']);
    expect(notes).toMatch(/the same.*the lowest first/s);
  },
);

test('an order is never guessed', () => {
  expect(() => read('action,order', ['deny,1,1', 'deny,,2'])).toThrow(
    'Row 3: its "order" is empty',
  );
  expect(() => read('no,action,priority', ['1,deny,9,1', '2,allow,8,2'])).toThrow(
    'different orders',
  );
  expect(read('no,action,priority', ['1,deny,8,1', '2,allow,9,2']).notes).toBe('');
});

test('the rows of one group never come to bind another', () => {
  const rows = ['web,allow,1', 'db,allow,2', 'any,deny,3'];
  expect(() => read('group,action', rows)).toThrow('The rows are for "web", "db"');
  expect(() => read('group,action', rows, 'mail')).toThrow('The rows are for');
  expect(read('group,action', rows, 'db').rules).toEqual(['allow 2', 'deny 3']);
  expect(read('group,action', [',allow,1', ...rows], 'db').notes).toContain(
    'skipped: Its group is empty',
  );
});

test('a row that is switched off is only a warning, and one in doubt is a fault', () => {
  expect(read('action,enabled', ['deny,no,1', 'deny,yes,2'])).toEqual({
    rules: ['deny 2'],
    notes: 'warning: It is marked as not enabled, and is left out.',
  });
  expect(read('action,then', ['allow,drop,1']).notes).toContain('skipped: Its action is allow');
  expect(read('action', [',1']).notes).toContain('skipped: The action is empty');
  expect(read('order,action', ['#REF!,deny,1']).notes).toContain('skipped: It starts with "#REF!"');
  expect(() => read('name', ['a,1'])).toThrow('No column is headed "action"');
});

test('a feed is read through its comments', () => {
  const feed =
    '# Top\r\n\r\n 192.0.2.0/24 ; SBL1\r\n192.0.2.0/24\n2001:DB8::1\t# 10.0.0.1\n; Updated 12:30:00\n';
  expect(readPrefixList('f', Buffer.from(feed))).toEqual(['192.0.2.0/24', '2001:db8::1/128']);
});

test.each([
  '10.0.0.0 255.0.0.0',
  '10.0.0.1-10.0.0.9',
  '10.1.2.3/0',
  '10.1.2.3/8',
  '10.0.0.1;10.0.0.2',
  '404: Not Found',
])('a feed with the line %s is refused', (line) =>
  expect(() => readPrefixList('f', Buffer.from(`192.0.2.1\n${line}`))).toThrow(/^f:2: /),
);

test.each(['utf8', 'latin1'] as const)('an accent far down a file in %s is read', (encoding) => {
  const text = `action,direction,protocol,remote,description\n#${'x'.repeat(300_000)}\ndeny,in,gre,::/0,Café\n`;
  const { rules } = readPolicySheet(Buffer.from(text, encoding), {
    ...LIMITS,
    importBytes: 10 ** 6,
  });
  expect(rules).toMatchObject([{ description: 'Café' }]);
});

test('a caption is passed over, but not a rule with the wrong separators', () => {
  const text = 'action,direction,protocol,remote\nPartners\ndeny;in;gre;any\ndeny\tin\tgre\tany\n';
  const { notes } = readPolicySheet(Buffer.from(text), LIMITS);
  expect(notes.map(({ level }) => level)).toEqual(['warning', 'skipped', 'skipped']);
});

test('a row that shuts something is never left out on a guess', () => {
  expect(read('action,logging', ['deny,disabled,1', 'allow,on,2']).notes).toContain(
    'skipped: A column that is not read says "disabled"',
  );
  expect(read('action,status', ['allow,disabled,1', 'deny,on,2']).notes).not.toContain('skipped');
  for (const heading of ['ticket', 'description']) {
    expect(read(`${heading},action`, ['#4711 scanners,deny,1', 'web,allow,2']).notes).toContain(
      'skipped: It starts with "#4711 scanners"',
    );
  }
  expect(read('action', ['#deny,1', 'allow,2']).notes).not.toContain('skipped');
  expect(read('order,action', ['# 1,deny,1', '2,allow,2']).notes).not.toContain('skipped');
});
