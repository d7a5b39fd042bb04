import { isIP } from 'node:net';

import { expect, test } from 'vitest';

import { damaged, fuzz } from '@/e2e/support/fuzz';

import { parseAddresses, splitList } from './parse-addresses';
import { parsePorts } from './parse-ports';
import { formatRanges, isPort } from './port-set';
import { formatAddress, formatPrefix, parsePrefix } from './prefix';
import { serviceNamed } from './service-names';

const PORT_LISTS = [
  '80, 443, 500-600',
  'ssh; https 8000:8080\r\n60000–60100',
  '53/udp udp:5353 1 - 1023',
  '65534-65535,22',
];
const ADDRESS_LISTS = [
  '192.0.2.0/24, 10.7.0.0/255.255.0.0 10/8',
  '2001:db8::/48\n::ffff:192.0.2.1;fe80::1:2/127',
  '203.0.113.77',
];

test('a damaged port list opens exactly the ports that it spells, and reads back', () => {
  fuzz(500, damaged(PORT_LISTS), ({ text }) => {
    const parsed = parsePorts(text);
    if (!parsed.ok) return expect(parsed.message).toMatch(/^.{10,200}$/su);
    const { ranges, all } = parsed.value;
    expect(ranges.every(({ min, max }) => isPort(min) && isPort(max) && min <= max)).toBe(true);
    expect(parsePorts(formatRanges(ranges))).toMatchObject({ value: { ranges, all } });

    const visible = text.replace(/[\u200b-\u200f\ufeff]/g, '').toLowerCase();
    if (all) return expect(visible).toMatch(/\*|all|any|65535/);
    const spelled = (visible.match(/\d+|[a-z][a-z\d]*/g) ?? []).flatMap(
      (word) => serviceNamed(word)?.port ?? (Number(word) || []),
    );
    expect(new Set(ranges.flatMap(({ min, max }) => [min, max]))).toEqual(new Set(spelled));
    const spans = ranges.filter(({ min, max }) => min < max);
    for (const { min, max } of spans) expect(visible).toMatch(RegExp(`${min}[^\\d,;\\n]+${max}`));
  });
});

test('a damaged address is taken only as Node reads it, and reads back', () => {
  const canonical = (address: string) =>
    new URL(`http://${isIP(address) === 6 ? `[${address}]` : address}`).hostname;

  fuzz(300, damaged(ADDRESS_LISTS), ({ text }) => {
    const tokens = splitList(text);
    const isList = tokens.length > 0 && tokens.every((token) => parsePrefix(token));
    expect(parseAddresses(text).ok).toBe(isList);
    for (const token of tokens) {
      const prefix = parsePrefix(token);
      if (!prefix) continue;
      expect(parsePrefix(formatPrefix(prefix))).toEqual(prefix);

      const [head = '', length = prefix.family === 4 ? '32' : '128'] = token.split('/');
      const isShort = token.includes('/') && !head.includes(':');
      const address = isShort ? `${head}.0.0.0`.split('.', 4).join('.') : head;
      expect(isIP(address), token).toBe(prefix.family);
      expect(canonical(formatAddress(prefix))).toBe(canonical(address));
      const maskBits = length.split('.').map((octet) => Number(octet).toString(2).padStart(8, '0'));
      const written = length.includes('.') ? `${maskBits.join('')}0`.indexOf('0') : Number(length);
      expect(prefix.length).toBe(written);
    }
  });
});
