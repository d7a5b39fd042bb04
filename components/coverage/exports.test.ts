import { describe, expect, it } from 'vitest';

import { coverageCsv } from '@/lib/formats/coverage-csv';
import { captioned, type MapInput } from '@/lib/policy/coverage/captions';
import { coverageOf } from '@/lib/policy/coverage/coverage';
import { describeRule } from '@/lib/policy/describe-rule';
import { portSet } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';
import type { Remote, Rule } from '@/lib/policy/rule';

import { EVERY_PORT } from './axis';
import { coverageSvg } from './export-svg';
import { marksOf, pictureOf } from './picture';

function tcp(id: string, min: number, max: number, remote: Remote): Rule {
  const selector = { kind: 'ports', ports: portSet([{ min, max }]), portGroupId: null } as const;
  return { id, groupId: 'app', direction: 'ingress', family: 4, protocol: 6, selector, remote };
}

const RULES = [
  tcp('https', 443, 443, { kind: 'anywhere' }),
  tcp('ssh', 22, 22, { kind: 'anywhere' }),
  tcp('range', 400, 500, { kind: 'group', id: 'app' }),
];

function inputOf(name: string): MapInput {
  const addresses = new Map([['app', [storedPrefix('10.0.0.5')]]]);
  const caption = (rule: Rule) => ({
    sentence: describeRule(rule, new Map([['app', name]])),
    description: name,
    groupId: 'app',
    groupName: name,
    stateless: false,
  });
  return {
    filter: { rules: RULES, portSecurity: true, addresses },
    concealed: new Set(),
    names: new Map([['app', name]]),
    captionOf: caption,
  };
}

const sample = (name: string) =>
  captioned(coverageOf(inputOf(name).filter, 'ingress'), inputOf(name));
const csvOf = (name: string) => [...coverageCsv(inputOf(name), 'ingress')].join('');

describe('the picture', () => {
  it('marks an inherited port as partly overridden only in rows that hold the denied address', () => {
    const from = (text: string): Remote => ({ kind: 'prefix', prefix: storedPrefix(text) });
    const rules = [
      RULES[0],
      tcp('a', 1, 1, from('10.0.0.0/24')),
      tcp('b', 2, 2, from('10.0.1.0/24')),
    ];
    const operatorRules = [{ ...tcp('deny', 443, 443, from('10.0.0.5')), action: 'deny' }];
    const input = { ...inputOf('app'), filter: { ...inputOf('app').filter, rules, operatorRules } };
    const rows = pictureOf(captioned(coverageOf(input.filter, 'ingress'), input));
    const limited = rows.filter((row) => marksOf([row]).some(({ kind }) => kind === 'limited'));
    expect(limited.map(({ name }) => name)).toEqual(['10.0.0.0/24']);
  });

  it('shows what a row inherits, and names a wider rule that a span hides', () => {
    const marks = marksOf(pictureOf(sample('app')).slice(1));
    expect(marks).toMatchObject([
      { text: 'TCP 22 ssh', kind: 'inherited', exposure: 'public' },
      {
        text: 'TCP 400-500',
        exposure: 'group',
        causes: [
          { ruleId: 'range', isInherited: false },
          { ruleId: 'https', isInherited: true },
        ],
      },
    ]);
  });

  it("marks a preview's changes in their own row", () => {
    const change = { rowKey: 'anywhere/4', protocol: 'tcp', min: 22, max: 22 } as const;
    const marks = marksOf(pictureOf(sample('app'), [{ ...change, effect: 'closes' }]));
    expect(marks.filter((mark) => mark.kind === 'closes')).toMatchObject([
      { text: 'TCP 22 ssh', causes: [{ ruleId: 'ssh' }] },
    ]);
  });
});

describe('the CSV export', () => {
  it('has a line for each range of each rule', () => {
    expect(csvOf('app').split('\r\n').slice(1)).toEqual([
      'ingress,Anywhere,IPv4,public,true,tcp,443,443,,,app,https,Allow TCP 443 from anywhere over IPv4,app,,,',
      'ingress,Anywhere,IPv4,public,true,tcp,22,22,,,app,ssh,Allow TCP 22 from anywhere over IPv4,app,,,',
      'ingress,group app,IPv4,group,true,tcp,400,500,,,app,range,Allow TCP 400-500 from group app over IPv4,app,,,',
      '',
    ]);
  });

  it.each([
    ['=1+1', ",'=1+1,"],
    [' @SUM(A1)', ",' @SUM(A1),"],
    ['-2', ",'-2,"],
    ['a;+1', `,"a;'+1",`],
    ['say "hi", twice', ',"say ""hi"", twice",'],
  ])('keeps the name %j as text', (name, cell) => {
    expect(csvOf(name)).toContain(cell);
  });
});

describe('the SVG export', () => {
  it("escapes users' text, and refers to nothing outside itself", () => {
    const name = '<script>&\u0007';
    const { captions } = sample(name);
    const rows = pictureOf(sample(name));
    const svg = coverageSvg({ title: name, note: '', rows, view: EVERY_PORT, captions });
    expect(svg).toContain('group &lt;script&gt;&amp;\ufffd');
    expect(svg).not.toMatch(/<script|var\(|href|class=/);
  });
});
