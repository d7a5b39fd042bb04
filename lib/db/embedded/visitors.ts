// The embedded database admits one process. Others ask that one, in HTTP, over the socket of its
// lock. The lock's folder is the owner's alone, so whoever can ask could read the files as well.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { open, rm, writeFile } from 'node:fs/promises';
import { createServer, get, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

import type pg from 'pg';

import { dump } from '../dump/dump';
import { readFacts } from '../facts';
import { ownSummary } from '../status-question';

export type Topic = '/backup' | '/facts' | '/statuses';

/** A backup waits its turn behind any transaction, and the longest may take this long. */
const PATIENCE_MS = 600_000;

/** Gives the way to answer one connection. */
export function receiveVisitors(pool: pg.Pool, dataDir: string): (socket: Socket) => void {
  async function answer(topic: string | undefined, response: ServerResponse): Promise<void> {
    if (topic === '/backup') await sendBackup(pool, dataDir, response);
    else if (topic === '/facts') response.end(JSON.stringify(await readFacts(pool)));
    else if (topic === '/statuses') response.end(JSON.stringify(await ownSummary(pool)));
    else response.writeHead(404).end('It is another version of Portcullis.');
  }
  const server = createServer(({ url }, response) => {
    answer(url, response).catch(({ message }: Error) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(500).end(message);
    });
  });
  return (socket) => server.emit('connection', socket);
}

/** By way of a nameless file, so that a slow reader never holds the database's one connection. */
async function sendBackup(pool: pg.Pool, dataDir: string, response: ServerResponse): Promise<void> {
  const path = join(dataDir, `backup-${randomUUID()}`);
  const spool = await open(path, 'wx+', 0o600);
  try {
    await rm(path);
    await writeFile(spool, dump(pool));
    await pipeline(spool.createReadStream({ start: 0 }), response);
  } finally {
    await spool.close();
  }
}

export async function* visit(socket: Socket, pid: number, topic: Topic): AsyncGenerator<Buffer> {
  socket.setTimeout(PATIENCE_MS, () => socket.destroy(new Error('It has gone silent.')));
  try {
    const request = get({ path: topic, createConnection: () => socket });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    // From here on the response reports a failure too.
    request.on('error', () => {});
    if (response.statusCode !== 200) throw new Error(await text(response));
    yield* response;
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new Error(`Process ${pid} holds the database, and gave no answer: ${reason}`, { cause });
  } finally {
    socket.destroy();
  }
}
