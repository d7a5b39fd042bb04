import { readFileSync } from 'node:fs';

import { describe, expect, test } from 'vitest';

import { readImport } from './read';
import { TEMPLATE } from './template';

const LIMITS = { importBytes: 50 * 2 ** 20, importRules: 100_000, jsonDepth: 64 };
const HEADINGS = 'group,direction,protocol,ports,remote';

const sample = (name: string) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8');

function read(content: string | Uint8Array, group?: string) {
  const plan = readImport(Buffer.from(content), LIMITS, { group });
  const rules = plan.rules.map((rule) =>
    [
      rule.security_group_id,
      rule.direction,
      rule.ethertype,
      rule.protocol ?? 'any',
      `${rule.port_range_min ?? ''}:${rule.port_range_max ?? ''}`,
      rule.remote_ip_prefix ?? rule.remote_group_id ?? 'anywhere',
    ].join(' '),
  );
  const notes = plan.notes.map((note) => `${note.place.label} ${note.level}: ${note.message}`);
  return { format: plan.format, rules, notes };
}

describe('each format', () => {
  const LIST = [
    'g1 ingress IPv4 tcp 5432:5432 g2',
    'g1 ingress IPv4 icmp 3:4 10.0.0.0/8',
    'g2 egress IPv6 any : ::/0',
  ];
  test.each([
    ['openstack-list.csv', 'openstack-list', LIST],
    ['openstack-list.json', 'openstack-list', LIST],
    [
      'openstack-show.json',
      'openstack-show',
      ['g1 ingress IPv4 tcp 22:22 192.0.2.0/24', 'g1 ingress IPv4 any : g1'],
    ],
    [
      'neutron.json',
      'neutron',
      [
        'g1 ingress IPv4 tcp 5432:5432 g2',
        'g1 ingress IPv4 icmp 0:0 10.0.0.0/8',
        'g2 ingress IPv6 6 8000:8080 g2',
        'g2 egress IPv4 any : g1',
      ],
    ],
    [
      'aws-rules.json',
      'aws-rules',
      [
        'sg-1 ingress IPv4 tcp 22:22 192.0.2.0/24',
        'sg-2 egress IPv4 any : sg-1',
        'sg-2 egress IPv6 any : sg-1',
        'sg-2 ingress IPv6 50 : 2001:db8::/32',
      ],
    ],
  ])('%s', (name, format, rules) => {
    expect(read(sample(name))).toEqual({ format, rules, notes: [] });
  });

  test('an AWS permission fans out, and its prefix list is reported', () => {
    expect(read(sample('aws-groups.json'))).toEqual({
      format: 'aws-groups',
      rules: [
        'sg-1 ingress IPv4 tcp 443:443 203.0.113.0/24',
        'sg-1 ingress IPv6 tcp 443:443 ::/0',
        'sg-1 ingress IPv4 tcp 443:443 sg-1',
        'sg-1 ingress IPv6 tcp 443:443 sg-1',
        'sg-1 ingress IPv4 icmp 8: sg-1',
        'sg-1 ingress IPv4 udp : 10.0.0.0/8',
        'sg-1 egress IPv4 any : 0.0.0.0/0',
      ],
      notes: [expect.stringMatching(/^web, ingress 1 skipped: .*"pl-1"/)],
    });
  });

  test('the template imports whole', () => {
    const { rules, notes } = read(TEMPLATE);
    expect([rules.length, notes]).toEqual([15, []]);
  });

  test("the client's own table, and an older client's rules as text", () => {
    const table = [
      '+----+-------------+-----------+------------+-----------+-----------------------+',
      '| ID | IP Protocol | IP Range | Port Range | Direction | Remote Security Group |',
      '+----+-------------+-----------+------------+-----------+-----------------------+',
      '| r1 | None | 0.0.0.0/0 |  | ingress | g2 |',
    ].join('\n');
    expect(() => read(table)).toThrow('does not say which security group');
    expect(read(table, 'web').rules).toEqual(['web ingress IPv4 any : g2']);
    const rules = "direction='ingress', id='r', protocol='udp', remote_group_id='g'\nid='cut";
    expect(read(JSON.stringify({ id: 'g', name: 'a', rules }))).toMatchObject({
      rules: ['g ingress IPv4 udp : g'],
      notes: [expect.stringContaining('a, rule 2 skipped')],
    });
  });
});

describe('a spreadsheet as people save it', () => {
  const clean = sample('spreadsheet.csv');
  const delimited = (by: string) => clean.replace(/,(?! )/g, by);
  test.each<[string, string | Uint8Array]>([
    ['a BOM and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['UTF-16 with tabs', Buffer.from(`\uFEFF${delimited('\t')}`, 'utf16le')],
    ['Windows-1252 with an en dash', Buffer.from(clean.replace('0-8', '0\x968'), 'latin1')],
    ['UTF-16 with no BOM', Buffer.from(clean, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le').swap16()],
    ['semicolons', `sep=;\n${delimited(';')}`],
    ['titles and empty rows', `Firewall rules,,,,,\n\n${clean.replaceAll('\n', '\n,,,,,\n\n')}`],
    ['spaces and capitals', delimited(' , ').replace(/^.*/, (line) => line.toUpperCase())],
    ['a Markdown fence', `\`\`\`csv\n${clean}\`\`\``],
    ['full-width keywords', clean.replace('ingress,tcp', 'ｉｎｇｒｅｓｓ,ＴＣＰ')],
    ['decomposed accents', clean.normalize('NFD')],
    ['whole numbers as decimals', clean.replace('5432', '5432.0')],
  ])('%s', (_, content) => {
    expect(read(content).rules).toEqual(read(clean).rules);
  });

  test('gives a rule for each range, prefix and family', () => {
    expect(read(clean).rules).toEqual([
      'café ingress IPv4 tcp 80:80 192.0.2.0/24',
      'café ingress IPv4 tcp 443:443 192.0.2.0/24',
      'café ingress IPv4 udp 8000:8080 db',
      'café ingress IPv6 udp 8000:8080 db',
      'db ingress IPv4 tcp 5432:5432 10.0.0.0/8',
      'db egress IPv4 icmp 8: anywhere',
    ]);
  });
});

describe('nothing is widened or guessed', () => {
  test.each([
    ['tcp,10-Jan,any', 'made a date'],
    ['tcp,2026-01-10,any', 'made a date'],
    ['tcp,22:22:00,any', 'made a time'],
    ['tcp,80443,any', 'one number'],
    ['tcp,80.443,any', 'one number'],
    ['tcp,46032,any', '46032-46032 for the one port'],
    ['tcp,22443,any', 'Write "22, 443"'],
    ['tcp,"3,306",any', 'one port or two'],
    ['tcp,80,443,any', 'more cells'],
    ['tcp,,any', 'write "all"'],
    [',22,any', 'protocol is empty'],
    ['tcp,22,', 'remote is empty'],
    ['any,22,any', 'Ports need a protocol'],
    ['tcp,53/udp,any', 'ports are for udp'],
    ['tcp,22,"10.0.0.0/8, 10.0.0.300"', 'not an address'],
    ['tcp,22,10.0.0.0 255.0.0.0', 'mask'],
    ['icmp,8,::/0', 'does not run over IPv6'],
  ])('%s', (row, cause) => {
    const { rules, notes } = read(`Rules\n${HEADINGS}\n\nweb,ingress,${row}\n`);
    expect(rules).toEqual([]);
    expect(notes).toEqual([expect.stringContaining(cause)]);
    expect(notes[0]).toMatch(/^Row 4 skipped/);
  });

  test.each([
    ['source port', '53'],
    ['destination', '10.0.0.5'],
    ['enabled', 'no'],
  ])('a row limited by its %s is left out', (heading, cell) => {
    expect(read(`${HEADINGS},${heading}\nweb,in,udp,all,any,${cell}`).rules).toEqual([]);
  });

  test('a row of a rule list that was cut short is left out', () => {
    const { rules } = read(`${sample('openstack-list.csv')}"r4","tcp","IPv4","0.0.0.0/0","","in"`);
    expect(rules).toHaveLength(3);
  });

  test('an unknown field that may narrow a rule leaves it out', () => {
    const { rules } = read(sample('openstack-show.json').replace('remote_ip_prefix', 'remote_ip'));
    expect(rules).toEqual(['g1 ingress IPv4 any : g1']);
  });

  test.each([
    [`${HEADINGS},action\nweb,in,tcp,22,any,deny`, 'Row 2: the action is "deny"'],
    ['group,protocol,ports,remote\nweb,tcp,22,any', 'No column is headed "direction"'],
    [`${HEADINGS},cidr\nweb,in,tcp,22,any,10.0.0.0/8`, 'mean the same'],
    ['ID,IP Protocol,IP Range,Port Range,Direction\nr,tcp,0.0.0.0/0,,ingress', 'Remote Security'],
    [`${HEADINGS}\nweb,in,tcp,"22,any`, 'quotation marks'],
    [sample('neutron.json').slice(0, 300), 'cut short'],
    ['PK\x03\x04', 'Save the sheet as CSV'],
    ['apiVersion: portcullis/v1', 'portcullis apply'],
    [' \n', 'empty'],
  ])('the whole file is refused: %#', (content, cause) => {
    expect(() => read(content)).toThrow(cause);
  });
});

describe('a file that could be misread', () => {
  const TABLE = '| ID | IP Protocol | IP Range | Port Range | Direction | Remote Security Group |';
  test.each([
    [`${HEADINGS},Allow/Deny\nweb,in,tcp,22,any,Deny`, 'Row 2: the action is "Deny"'],
    [`${HEADINGS},,note\nweb,in,tcp,22,any,DROP,`, 'Row 2: the action is "DROP"'],
    [`${HEADINGS},log,verdict\nweb,in,tcp,22,any,disabled,drop`, 'the action is "drop"'],
    [`action,${HEADINGS}\ndeny,web,in,tcp,22,23,any`, 'Row 2: the action is "deny"'],
    [`app,in,tcp,22,any\n${HEADINGS}\nweb,in,tcp,80,any`, 'Row 1 looks like a rule'],
    [`${HEADINGS}\nweb,in,tcp,22,db\n\nremote,direction,protocol,ports,group`, 'Row 4 has other'],
    [
      `${TABLE}\n| r | tcp | 128.0.0.0/1 | 22:22 | ingress | None |\n| | | 6 | | | |`,
      'Row 3 continues',
    ],
  ])('is refused: %#', (content, cause) => {
    expect(() => read(content, 'web')).toThrow(cause);
  });

  test.each([
    [`${HEADINGS},Status\nweb,in,tcp,22,any,Disabled`, 'not enabled'],
    [`${HEADINGS},Source group\nweb,out,tcp,22,10.0.0.5,db`, 'needs a destination'],
    [`${HEADINGS}\nall,in,tcp,22,all`, 'is also a group'],
    [`${HEADINGS}\nweb,in,tcp/icmp,80,any`, 'row of its own'],
    [`${HEADINGS}\nweb,in,tcp,"80,808",any`, '80,8080'],
    [`${HEADINGS}\n#web,in,tcp,22,any`, 'starts with #'],
  ])('loses a row, and says so: %#', (content, cause) => {
    expect(read(content)).toMatchObject({
      rules: [],
      notes: expect.arrayContaining([expect.stringContaining(cause)]),
    });
  });

  test.each([
    [`${HEADINGS},remote group\nweb,in,tcp,22,10.0.0.0/8,db`, '"10.0.0.0/8" beside it'],
    ['group,direction,protocol,remote,ports,note\nweb,in,tcp,any,80,443', 'description is "443"'],
    [`${HEADINGS},note\nweb,in,tcp,22,10.0.0.0/8,192.0.2.0/24`, 'description is "192.0.2.0/24"'],
  ])('gets a warning: %#', (content, cause) => {
    expect(read(content).notes).toEqual([expect.stringContaining(cause)]);
  });

  test.each(['cidr', 'from_port', 'ip_range', 'allowed_addresses', 'enabled'])(
    'JSON that only resembles a known format, with %s, is not opened wide',
    (key) => {
      const rules = [{ direction: 'ingress', protocol: 'tcp', [key]: 'x' }];
      expect(read(JSON.stringify({ name: 'web', rules })).rules).toEqual([]);
    },
  );

  test('a source group is the far end of an ingress rule, and an egress rule may name its own', () => {
    const rows = 'web,in,icmp,,,db\nweb,out,icmp,,10.0.0.5,web';
    expect(read(`${HEADINGS},source group\n${rows}`).rules).toEqual([
      'web ingress IPv4 icmp : db',
      'web egress IPv4 icmp : 10.0.0.5/32',
    ]);
  });
});

describe('limits', () => {
  const many = (text: string, count: number) => Array(count).fill(text).join(' ');
  test.each<[string, () => string | Uint8Array]>([
    ['bytes in a file', () => new Uint8Array(LIMITS.importBytes + 1)],
    ['levels of nesting', () => '['.repeat(1_000_000)],
    ['far more data', () => `[${'{},'.repeat(600_000)}`],
    ['rows in one import', () => HEADINGS + '\n'.repeat(300_000)],
    ['cells in one import', () => `${HEADINGS}\n${','.repeat(3_000_000)}`],
  ])('%s', (limit, content) => {
    expect(() => read(content())).toThrow(limit);
  });

  test('a row that multiplies into too many rules', () => {
    const ports = Array.from({ length: 1000 }, (_, index) => index + 1).join(' ');
    const file = Buffer.from(`${HEADINGS}\nweb,in,tcp,${ports},${many('10.0.0.1', 5000)}`);
    expect(() => readImport(file, { ...LIMITS, importRules: 100 })).toThrow('100 rules');
  });
});

test.each([
  [{ protocol: 'udp', remot_ip_prefx: '192.0.2.0/24' }, 0],
  [{ protocol: 'udp', network: '192.0.2.0/24' }, 0],
  [{ prtocol: 'udp' }, 0],
  [{ protocol: 'udp', '#': '192.0.2.0/24' }, 0],
  [{ protocol: 'udp', peer: 'only 192.0.2.7' }, 0],
  [{ protocol: 'udp', revision_number: 3, belongs_to_default_sg: false, owner: 'ops' }, 1],
])('a rule with %j gives %i rules, since a misspelt field must not mean "any"', (fields, count) => {
  const group = { name: 'g', rules: [{ direction: 'ingress', ...fields }] };
  expect(read(JSON.stringify(group)).rules).toHaveLength(count);
});

test('a printed rule is skipped when one value has taken in the next field', () => {
  const rules = "id='r', direction='ingress', description='x'}, remote_ip_prefix='192.0.2.0/24'";
  expect(read(JSON.stringify({ name: 'g', rules })).rules).toEqual([]);
  expect(read(JSON.stringify({ name: 'g', rules: rules.replace('}', '') })).rules).toHaveLength(1);
});
