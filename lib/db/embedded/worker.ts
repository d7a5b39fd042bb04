// PGlite computes synchronously. In a thread of its own, it leaves the server's event loop free.
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { openDurablePglite } from './durable-pglite';
import type { FromWorker, ToWorker } from './messages';

const ERROR_RESPONSE = 'E'.charCodeAt(0);

/** PostgreSQL exits after a PANIC (a full disk, a failed fsync). PGlite would carry on. */
function throwOnPanic(reply: Uint8Array): void {
  const bytes = Buffer.from(reply.buffer, reply.byteOffset, reply.length);
  for (let start = 0; start + 5 <= bytes.length;) {
    const end = start + 1 + bytes.readUInt32BE(start + 1);
    if (bytes[start] === ERROR_RESPONSE) {
      const fields = bytes.toString('utf8', start + 5, end).split('\0');
      if (fields.includes('VPANIC')) {
        throw new Error(fields.find((field) => field.startsWith('M'))?.slice(1));
      }
    }
    start = end;
  }
}

if (!parentPort) throw new Error('The database worker must run in a worker thread.');

const database = await openDurablePglite(workerData as string);
parentPort.postMessage('ready' satisfies FromWorker);

for await (const [message] of on(parentPort, 'message') as AsyncIterable<[ToWorker]>) {
  if (message === 'close') break;
  // `execProtocolRaw` would also parse each row, and keep it for good.
  const pieces: Uint8Array[] = [];
  await database.execProtocolRawStream(message.bytes, {
    onRawData: (piece) => pieces.push(piece.slice()),
  });
  // The copy keeps Node's shared buffer pool from being cloned along with the message.
  const bytes = new Uint8Array(Buffer.concat(pieces));
  throwOnPanic(bytes);
  parentPort.postMessage({ connection: message.connection, bytes } satisfies FromWorker, [
    bytes.buffer,
  ]);
}

await database.close();
// This ends only the thread, which PostgreSQL's timers would otherwise keep alive.
process.exit(0);
