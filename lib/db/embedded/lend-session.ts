// A thread borrows the embedded database's one session from the server, a connection at a time.
import { MessageChannel, type MessagePort } from 'node:worker_threads';

import type pg from 'pg';

import type { DatabaseThread } from './database-thread';
import { WorkerSocket } from './worker-socket';

/** The lender's end. Each port that arrives is a connection, which waits its turn in the pool. */
export function lendSession(pool: pg.Pool, thread: DatabaseThread): MessagePort {
  const { port1: lender, port2: borrower } = new MessageChannel();
  lender.on('message', (connection: MessagePort) => {
    relay(pool, thread, connection).catch(() => connection.close());
  });
  return borrower;
}

async function relay(
  pool: pg.Pool,
  thread: DatabaseThread,
  connection: MessagePort,
): Promise<void> {
  const closed = new Promise((resolve) => connection.once('close', resolve));
  const turn = await pool.connect();
  try {
    const socket = thread.openSocket();
    socket.on('data', (bytes: Buffer) => connection.postMessage(new Uint8Array(bytes)));
    socket.on('error', () => connection.close());
    connection.on('message', (bytes: Uint8Array) => socket.write(bytes));
    await closed;
  } finally {
    // The pool's next connection rolls back whatever the borrower left open.
    turn.release(true);
  }
}

/** The borrower's end. The session is the server's again as soon as the socket ends. */
export function borrowSocket(lender: MessagePort): WorkerSocket {
  const { port1: near, port2: far } = new MessageChannel();
  lender.postMessage(far, [far]);
  const socket = new WorkerSocket((bytes) => near.postMessage(bytes));
  near.on('message', (bytes: Uint8Array) => socket.push(bytes));
  near.on('close', () => socket.destroy());
  socket.on('close', () => near.close());
  return socket;
}
