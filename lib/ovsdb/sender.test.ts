import { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Framer } from './framer';
import { PARAMS_IN_PIECE, Sender } from './sender';

/** A socket that takes a write only when it is told to. */
function slowSocket() {
  const [written, waiting] = [[], []];
  const socket = new Writable({
    write(chunk, _, taken) {
      written.push(chunk);
      waiting.push(taken);
    },
  });
  const takeAll = async () => {
    for (; waiting.length > 0; await nextTurn()) waiting.shift()();
  };
  return { socket, takeAll, messages: () => new Framer().push(Buffer.concat(written)) };
}

const numbered = (id, length) => ({ id, params: Array.from({ length }, (_, at) => at) });

test('a short message is written at once', () => {
  const { socket, messages } = slowSocket();
  new Sender(socket, () => {}).send(numbered(1, 3));
  expect(messages()).toEqual([numbered(1, 3)]);
});

test('a long message is printed only as the socket takes it, and later ones follow it', async () => {
  const { socket, takeAll, messages } = slowSocket();
  const sender = new Sender(socket, () => {});
  const lengths = [3 * PARAMS_IN_PIECE, 0, PARAMS_IN_PIECE + 1, 1];
  const sent = lengths.map((length, id) => numbered(id, length));
  for (const message of sent) sender.send(message);
  const firstPiece = socket.writableLength;
  await nextTurn();
  await nextTurn();
  expect(socket.writableLength).toBe(firstPiece);
  expect(firstPiece).toBeLessThan(JSON.stringify(sent[0]).length / 2);

  await takeAll();
  expect(messages()).toEqual(sent);
});

test('a few long parameters go in pieces too, and no character is harmed', async () => {
  const { socket, takeAll, messages } = slowSocket();
  const progress = [];
  const sender = new Sender(socket, (id) => progress.push(id));
  const sent = [{ id: 0, params: ['a🔥'.repeat(2 ** 19)] }, numbered(1, 1)];
  for (const message of sent) sender.send(message);
  await takeAll();
  expect(progress).toEqual([0, 0, 0]);
  expect(messages()).toEqual(sent);
});
