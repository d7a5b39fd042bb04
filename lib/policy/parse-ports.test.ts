import fc from 'fast-check';
import { expect, test } from 'vitest';

import { portRanges } from '@/e2e/support/random-ports';

import { parsePorts } from './parse-ports';
import { formatRanges, portSet } from './port-set';

function read(text: string) {
  const parsed = parsePorts(text);
  return parsed.ok ? formatRanges(parsed.value.ranges) : parsed.message;
}

test.each([
  ['80,443', '80, 443'],
  ['80, 20-21', '20-21, 80'],
  ['80/tcp 81/tcp', '80, 81'],
  ['\ufeff80\r\n443\r\n', '80, 443'],
  ['80;443\u00a08080\t22,', '22, 80, 443, 8080'],
  ['60000:60100', '60000-60100'],
  ['60000–60100', '60000-60100'],
  ['60000—60100', '60000-60100'],
  ['80 - 90', '80-90'],
  ['22:22, 22', '22'],
  ['tcp:80 TCP/22', '22, 80'],
  ['SSH, https, kube-api', '22, 443, 6443'],
  ['80, 70-90', '70-90, 80'],
])('reads %j', (text, expected) => {
  expect(read(text)).toBe(expected);
  expect(parsePorts(text)).toMatchObject({ ok: true, value: { all: false } });
});

test.each(['*', 'all', 'ANY', '0:65535', '1-65535'])('%j is an explicit "all"', (text) => {
  expect(parsePorts(text)).toMatchObject({ ok: true, value: { all: true } });
});

test.each([
  ['', 'type "all"'],
  [' , ', 'type "all"'],
  ['0', 'type "all"'],
  ['-1', 'type "all"'],
  ['443-80', 'Did you mean 80-443?'],
  ['80, 65536', '"65536" is out of range'],
  ['80-', '"80-"'],
  ['8o', '"8o"'],
  ['1e3', '"1e3"'],
  ['0x50', '"0x50"'],
  ['30,000-32,767', 'leading zero'],
  ['80\n- 443', '"-"'],
  ['53/udp 80/tcp', 'mixes udp and tcp'],
  ['1,'.repeat(20_000), 'longer than'],
])('refuses case %#', (text, hint) => {
  expect(parsePorts(text)).toMatchObject({ ok: false, message: expect.stringContaining(hint) });
});

test('reports the protocol and the names that the text held', () => {
  expect(parsePorts('udp/dns')).toMatchObject({
    value: { protocol: 'udp', services: [{ name: 'dns', port: 53 }] },
  });
});

test('reads back whatever is shown', () => {
  fc.assert(
    fc.property(
      portRanges.filter((ranges) => ranges.length > 0),
      (ranges) => {
        const shown = formatRanges(portSet(ranges));
        expect(read(shown)).toBe(shown);
      },
    ),
  );
});

test('any text gives valid ranges or a message', () => {
  const text = fc.string({ unit: fc.constantFrom(...'0123456789-:,; /\ntcpal*–') });
  fc.assert(
    fc.property(text, (typed) => {
      const parsed = parsePorts(typed);
      expect((parsed.ok ? portSet(parsed.value.ranges) : parsed.message).length).toBeGreaterThan(0);
    }),
    { numRuns: 2000 },
  );
});
