import { runInNewContext } from 'node:vm';

import fc from 'fast-check';

type Edit = (bytes: Buffer, from: number, to: number, other: Buffer, pick: number) => Buffer;

const HANG_MS = 50_000;
const SNIPPETS = [
  ...'{}[]"\'\\,;:|#*&!-+./= \t\n\r0',
  ...['\0', '\ufeff', '\u200b', '\u00a0', '–', 'é', '８', '🔒', '-1', '65536', '1e3', '0x', 'null'],
].map((text) => Buffer.from(text));

const put = (bytes: Buffer, from: number, to: number, part: Buffer = Buffer.alloc(0)) =>
  Buffer.concat([bytes.subarray(0, from), part, bytes.subarray(to)]);

const EDITS: Record<string, Edit> = {
  cutEnd: (bytes, from) => bytes.subarray(0, from),
  cutOut: (bytes, from, to) => put(bytes, from, to),
  repeat: (bytes, from, to) => put(bytes, from, from, bytes.subarray(from, to)),
  splice(bytes, from, to, other, pick) {
    const start = pick % other.length;
    return put(bytes, from, to, other.subarray(start, start + 1 + (pick % 23)));
  },
  flipBit: (bytes, from, _to, _other, pick) =>
    put(bytes, from, from + 1, Buffer.of((bytes[from] ?? 0) ^ (1 << (pick % 8)))),
  insert: (bytes, from, _to, _other, pick) =>
    put(bytes, from, from, SNIPPETS[pick % SNIPPETS.length]),
};

/** Ways in which another program may save the same text. */
export const RE_ENCODINGS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(text, 'utf16le').swap16(),
];

// Unbiased, or most edits would fall on a sample's first bytes.
const anywhere = fc.noBias(fc.nat(1_000_000));

/** One of the samples after a few edits. With `reEncoded`, a quarter are first saved another way. */
export function damaged(samples: readonly string[], { reEncoded = false } = {}) {
  const sample = fc.noBias(fc.constantFrom(...samples));
  const plain = fc.constant((text: string): Buffer => Buffer.from(text));
  const encoding = reEncoded
    ? fc.oneof({ arbitrary: plain, weight: 3 }, fc.constantFrom(...RE_ENCODINGS))
    : plain;
  const edit = fc.record({
    name: fc.noBias(fc.constantFrom(...Object.keys(EDITS), 'flipBit', 'insert', 'cutOut')),
    at: anywhere,
    length: fc.integer({ min: 1, max: 12 }),
    other: sample,
    pick: anywhere,
  });
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  return fc.tuple(sample, encoding, edits).map(([original, encode, steps]) => {
    const bytes = steps.reduce((now, { name, at, length, other, pick }) => {
      const from = at % (now.length + 1);
      return EDITS[name]!(now, from, from + length, encode(other), pick);
    }, encode(original));
    // What fast-check prints of a failure.
    const shown = () => JSON.stringify(bytes.toString('latin1'));
    return { original, bytes, text: bytes.toString(), [fc.toStringMethod]: shown };
  });
}

/** Checks a property, and fails where it hangs. FUZZ_FACTOR=100 runs that many times the cases. */
export function fuzz<Input>(
  runs: number,
  inputs: fc.Arbitrary<Input>,
  check: (input: Input) => void,
) {
  const factor = Number(process.env.FUZZ_FACTOR ?? 1);
  let last: Input | undefined;
  const property = fc.property(inputs, (input) => void check((last = input)));
  const run = () => fc.assert(property, { numRuns: runs * factor });
  try {
    // A test's own timeout cannot interrupt a loop or a regular expression.
    runInNewContext('run()', { run }, { timeout: HANG_MS * factor });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`It hangs on ${fc.stringify(last)}`, { cause: error });
  }
}

/** Gives undefined if `read` refuses with its documented error. Any other is thrown on. */
export function unlessRefused<Value>(refusal: new (...args: never[]) => Error, read: () => Value) {
  try {
    return read();
  } catch (error) {
    if (error instanceof refusal) return undefined;
    throw error;
  }
}
