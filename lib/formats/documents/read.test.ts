import { expect, test } from 'vitest';

import { DOCUMENT_LIMITS, readDocuments } from '.';

const TEXT = '# two\n---\nname: é\n---\n---\nname: b\nports:\n  - 1\n  - 2\n';
const VALUES = [{ name: 'é' }, { name: 'b', ports: [1, 2] }];

const valuesOf = (content: Uint8Array | string) =>
  readDocuments('f', content).map(({ value }) => value);
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['CRLF and a BOM', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16 with no BOM', utf16(TEXT)],
  ['big-endian UTF-16', utf16(`\uFEFF${TEXT}`).swap16()],
  ['a JSON array', JSON.stringify(VALUES, null, '\t')],
  ['a List', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: VALUES })],
])('reads %s', (_, content) => {
  expect(valuesOf(content)).toEqual(VALUES);
});

test('finds the line of a field, or of the nearest that exists', () => {
  const [, second] = readDocuments('f', TEXT);
  const paths = [[], ['ports'], ['ports', 1], ['ports', 5, 'x'], ['absent']];
  expect(paths.map((path) => second?.lineOf(path))).toEqual([6, 7, 9, 7, 6]);
  const [item] = readDocuments('f', 'kind: List\nitems:\n  - a: 1\n    b: 2\n');
  expect(item?.lineOf(['b'])).toBe(4);
});

test('follows aliases and merges, and takes what is just within the limits', () => {
  expect(valuesOf('a: &a {x: 1}\nb: {<<: *a, y: 2}')).toEqual([{ a: { x: 1 }, b: { x: 1, y: 2 } }]);
  expect(valuesOf(`${'{a: '.repeat(64)}1${'}'.repeat(64)}`)).toHaveLength(1);
  expect(valuesOf(`a: &a 1\nb: [${'*a,'.repeat(100)}]`)).toHaveLength(1);
});

const bomb = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);

test.each([
  ['a: 1\nb: 2\na: 3', 'f:3: the key "a" is given twice'],
  ['{"a": 1,\n"a": 2}', 'f:2: the key "a" is given twice'],
  ['a:\n\tb: 1', 'f:2: YAML is indented with spaces'],
  ['a: 1\nb: [1, 2', 'f:2: this is not valid YAML or JSON'],
  ['a: !!js/function x', 'f:1: this is not valid YAML or JSON'],
  [`${'{a: '.repeat(65)}1${'}'.repeat(65)}`, 'f:1: the limit is 64 levels'],
  ['['.repeat(1_000_000), 'f:1: the limit is 64 levels'],
  ['- '.repeat(1_000_000), 'f:1: the limit is 64 levels'],
  [`a: &a 1\nb: [${'*a,'.repeat(101)}]`, 'f:2: the limit is 100 aliases'],
  [['k0: &k0 [1]', ...bomb].join('\n'), 'f:1: the limit is 100 aliases'],
  ['a: &a [*a]', 'f:1: an alias may not hold itself'],
  ['```yaml\na: 1\n```', 'f:1: remove the Markdown fence'],
  ['// note\n{"a": 1}', 'f:1: JSON has no comments'],
  ['a:\u00a01\nb: 2', 'f:1: this line has a no-break space'],
  ['a: *b', 'f:1: the alias "b" has no anchor'],
  [Buffer.from('a: 1\nb: é', 'latin1'), 'f:2: this is not UTF-8'],
  [new Uint8Array(DOCUMENT_LIMITS.bytes + 1), 'f:1: the limit is 8 MiB'],
])('refuses bad file %#', (content, message) => {
  expect(() => readDocuments('f', content)).toThrow(message);
});
