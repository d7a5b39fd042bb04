import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';

import { render, table } from './output';

const CONTROLS = /[^\P{Cc}\n]|\p{Bidi_Control}/u;
const unit = fc.constantFrom(...'a \\"\':#\n\r\t\x1b\x07\x7f\x85\x9b\u202e\u2028é');

test('a table lines up its columns, and keeps a row on one line', () => {
  const rows = [
    ['NAME', 'RULES'],
    ['a\n\x1b[2J', 3],
    ['web', null],
  ];
  expect(table(rows).split('\n')).toEqual([
    'NAME              RULES',
    'a\\u000a\\u001b[2J  3',
    'web',
  ]);
});

test('no format lets a control character through, and JSON and YAML lose nothing', () => {
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (name) => {
      const print = (format) => render(format, { name }, () => name);
      for (const format of ['table', 'json', 'yaml']) expect(print(format)).not.toMatch(CONTROLS);
      expect(JSON.parse(print('json'))).toEqual({ name });
      expect(parse(print('yaml'))).toEqual({ name });
    }),
  );
});
