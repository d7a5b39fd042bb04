import { readdirSync, readFileSync } from 'node:fs';

import { expect, test } from 'vitest';

import { damaged, fuzz, RE_ENCODINGS, unlessRefused } from '@/e2e/support/fuzz';
import { normalizeRule } from '@/lib/policy/normalize-rule';

import { ImportError } from './plan';
import { readImport } from './read';

const LIMITS = { importBytes: 2 ** 20, importRules: 1000, jsonDepth: 64 };
const FOLDER = new URL('samples/', import.meta.url);
const SAMPLES = readdirSync(FOLDER).map((name) => readFileSync(new URL(name, FOLDER), 'utf8'));

const [FIRST, LAST, PREFIX] = [5310, 5329, '198.51.100.64/26'];
const ports = { port_range_min: FIRST, port_range_max: LAST };
const rule = { id: 'r', direction: 'ingress', protocol: 'udp', remote_ip_prefix: PREFIX };
const aws = { IpProtocol: 'udp', FromPort: FIRST, ToPort: LAST };
const listed = {
  'IP Protocol': 'udp',
  'IP Range': PREFIX,
  'Port Range': `${FIRST}:${LAST}`,
  Direction: 'ingress',
  'Remote Security Group': '',
};

/** One narrow rule in each format. */
const ONE_ROW = [
  `group,direction,protocol,ports,remote\ng,ingress,udp,${FIRST}-${LAST},${PREFIX}\n`,
  `dir;proto;from port;to port;source\nin;udp;${FIRST};${LAST};${PREFIX}\n`,
  `${Object.keys(listed)}\n${Object.values(listed)}\n`,
  ...[
    [listed],
    { name: 'g', rules: [rule] },
    { name: 'g', security_group_rules: [{ ...rule, ...ports }] },
    { security_group_id: 'g', ...rule, ...ports, remote_group_id: null },
    {
      name: 'g',
      rules: Object.entries({ ...rule, ...ports })
        .map(([key, value]) => `${key}='${value}'`)
        .join(', '),
    },
    { GroupId: 'g', IsEgress: false, ...aws, CidrIpv4: PREFIX },
    { GroupId: 'g', IpPermissions: [{ ...aws, IpRanges: [{ CidrIp: PREFIX }] }] },
  ].map((value) => JSON.stringify(value)),
];

const read = (bytes: Buffer) => readImport(bytes, LIMITS, { group: 'g' });

test('every sample reads the same however it is saved', () => {
  for (const sample of [...SAMPLES, ...ONE_ROW]) {
    const plan = read(Buffer.from(sample));
    expect(plan.rules.length).toBeGreaterThan(0);
    for (const encode of RE_ENCODINGS) expect(read(encode(sample))).toEqual(plan);
  }
});

test('a damaged file is refused, or gives valid rules in groups that it names', () => {
  fuzz(200, damaged(SAMPLES, { reEncoded: true }), ({ bytes }) => {
    const { rules = [], groups = [] } = unlessRefused(ImportError, () => read(bytes)) ?? {};
    for (const each of rules) {
      const result = normalizeRule(each);
      expect(each).toMatchObject(result.ok ? result.fields : result);
      expect(groups.map(({ key }) => key)).toContain(each.security_group_id);
    }
  });
});

test('a damaged row never gives a rule wider than what it still says', () => {
  fuzz(600, damaged(ONE_ROW), ({ bytes, text: raw }) => {
    const { rules = [], notes = [] } = unlessRefused(ImportError, () => read(bytes)) ?? {};
    const text = raw.replace(/[\0\u200b\ufeff]/g, '');
    // A cell that was emptied, or that says "all", may mean everything. One that is whole may not.
    const mayMeanAll = /\*|-1\b/.test(text) || notes.some(({ level }) => level === 'skipped');
    const isWhole = (value: unknown) =>
      !mayMeanAll && RegExp(`[,;:"']${String(value).replaceAll('.', '\\.')}[,;:"'\\n-]`).test(text);
    const numbers = text.match(/\d+/g)?.map(Number);

    for (const { protocol, port_range_min: min, port_range_max: max, ...remote } of rules) {
      if (isWhole('udp')) expect(protocol).not.toBeNull();
      if (isWhole(FIRST) && isWhole(LAST)) expect(min).not.toBeNull();
      // AWS counts from port 0.
      if (min !== null) expect(numbers).toContain(min === 1 && numbers?.includes(0) ? 0 : min);
      if (max !== null) expect(numbers).toContain(max);

      const { remote_ip_prefix: prefix, remote_group_id: group } = remote;
      if (isWhole(PREFIX)) expect(prefix ?? group).not.toBeNull();
      const length = Number(prefix?.split('/')[1] ?? 32);
      if (length < 32) expect(text).toMatch(RegExp(`/\\s*0*${length}(?!\\d)`));
    }
  });
});
