import fc from 'fast-check';
import { expect, test } from 'vitest';

import { damaged, fuzz } from '@/e2e/support/fuzz';

import { Framer } from './framer';

const MESSAGES = [
  { id: 'echo', method: 'echo', params: [] },
  { id: 7, error: null, result: [{ uuid: ['uuid', '0f1e'] }, { count: 1 }] },
  { method: 'update', params: [{ ACL: { a: { new: { match: 'tcp.dst == {80, "é🔒\\"}' } } } }] },
].map((message) => JSON.stringify(message));
const STREAMS = [MESSAGES.join(''), MESSAGES.toReversed().join('\r\n')];

function feed(bytes: Buffer, cuts: number[]) {
  const framer = new Framer();
  const messages: unknown[] = [];
  const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
  try {
    for (let at = 1; at < edges.length; at++) {
      messages.push(...framer.push(bytes.subarray(edges[at - 1], edges[at])));
    }
    return { messages };
  } catch (error) {
    return { messages, fault: error as Error };
  }
}

/** Each message is the shortest text that JSON.parse takes. */
function byTrial(bytes: Buffer) {
  const messages: unknown[] = [];
  let start = 0;
  for (let end = bytes.indexOf('}'); end >= 0; end = bytes.indexOf('}', end + 1)) {
    try {
      messages.push(JSON.parse(bytes.toString('utf8', start, end + 1)));
      start = end + 1;
    } catch {
      // Not whole yet.
    }
  }
  return messages;
}

test('a damaged stream gives the messages that it holds and the same fault, however it is split', () => {
  fuzz(200, fc.tuple(damaged(STREAMS), fc.array(fc.nat(300))), ([{ bytes }, cuts]) => {
    const bytewise = feed(bytes, [...bytes.keys()]);
    expect(bytewise.messages).toEqual(byTrial(bytes));
    if (bytewise.fault && !(bytewise.fault instanceof SyntaxError)) {
      expect(bytewise.fault.message).toMatch(/^expected a JSON object/);
    }

    const { messages, fault } = feed(bytes, cuts);
    expect(fault?.message).toBe(bytewise.fault?.message);
    // A fault ends the connection, and takes the messages of its own chunk with it.
    expect(messages).toEqual(bytewise.messages.slice(0, fault && messages.length));
  });
});
