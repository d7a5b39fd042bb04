import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Framer } from './framer';
import { Pieces } from './pieces';

const text = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', 'a', '\n', 'é', '🔒') });
const message = fc.dictionary(text, fc.oneof(text, fc.dictionary(text, text), fc.jsonValue()));

test('yields the same messages wherever the stream is split', () => {
  fc.assert(
    fc.property(
      fc.array(message),
      fc.constantFrom('', '\r\n', ' \t'),
      fc.infiniteStream(fc.integer({ min: 1, max: 60 })),
      (messages, gap, sizes) => {
        const sent = messages.map((each) => JSON.stringify(each));
        const framer = new Framer();
        const received: unknown[] = [];
        for (let rest = Buffer.from(sent.join(gap)); rest.length > 0;) {
          const size: number = sizes.next().value;
          received.push(...framer.push(rest.subarray(0, size)));
          rest = rest.subarray(size);
        }
        expect(received.map((each) => JSON.stringify(each))).toEqual(sent);
      },
    ),
  );
});

test('refuses a stream that is not JSON objects', () => {
  expect(() => new Framer().push(Buffer.from('HTTP/1.1 400'))).toThrow('got byte 0x48');
  expect(() => new Framer().push(Buffer.from('{a}'))).toThrow(SyntaxError);
});

test('limits the size of each message, not of the stream', () => {
  const framer = new Framer(8);
  expect(framer.push(Buffer.from('{"a":1}{"a":2}{"a":'))).toEqual([{ a: 1 }, { a: 2 }]);
  expect(() => framer.push(Buffer.from('1234'))).toThrow('exceeds 8 bytes');
});

test('tables that are given in pieces hold the same rows, wherever the stream is split', () => {
  const update = fc.dictionary(text, fc.dictionary(text, message), { maxKeys: 3 });
  const joined = (_, value) => (value instanceof Pieces ? Object.assign({}, ...value) : value);
  let cutTables = 0;
  fc.assert(
    fc.property(
      fc.array(update, { maxLength: 3 }),
      fc.integer({ min: 1, max: 200 }),
      fc.integer({ min: 1, max: 500 }),
      fc.nat(1),
      (updates, pieceBytes, readBytes, indent) => {
        const sent = updates.map((tables) => ({ params: [1, tables] }));
        const bytes = Buffer.from(sent.map((each) => JSON.stringify(each, null, indent)).join(''));
        const framer = new Framer(undefined, pieceBytes);
        const received = [];
        for (let at = 0; at < bytes.length; at += readBytes) {
          received.push(...framer.push(bytes.subarray(at, at + readBytes)));
        }
        expect(JSON.stringify(received, joined)).toBe(JSON.stringify(sent));
        const tables = received.flatMap(({ params }) => Object.values(params[1]));
        cutTables += tables.filter((rows) => rows instanceof Pieces && [...rows].length > 2).length;
      },
    ),
  );
  expect(cutTables).toBeGreaterThan(0);
});
