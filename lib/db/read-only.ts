import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

import { callHolder } from './directory-lock';
import { dump } from './dump/dump';
import { type Topic, visit } from './embedded/visitors';
import { type DatabaseFacts, readFacts } from './facts';
import { type OpenPool, openPool } from './pool';
import { askServers, type StatusSummary } from './status-question';

export interface DatabaseLocation {
  databaseUrl?: string;
  dataDir: string;
}

/** Reads a database whether or not a server is running on it. It never creates or migrates one. */
export class ReadOnlyDatabase {
  /** The process that answered for the embedded database, if it was not this one. */
  holderPid: number | undefined;
  private own: OpenPool | undefined;

  constructor(private readonly location: DatabaseLocation) {}

  async *backup(): AsyncGenerator<string | Buffer> {
    yield* (await this.ask('/backup')) ?? dump((await this.open()).pool);
  }

  async facts(): Promise<DatabaseFacts> {
    const answer = await this.ask('/facts');
    if (!answer) return readFacts((await this.open()).pool);
    return { ...((await json(answer)) as DatabaseFacts), isServed: true };
  }

  /** Null if no server answers. */
  async statuses(patienceMs: number): Promise<StatusSummary | null> {
    if (this.location.databaseUrl) return askServers((await this.open()).pool, patienceMs);
    const answer = await this.ask('/statuses');
    return answer ? ((await json(answer)) as StatusSummary | null) : null;
  }

  async close(): Promise<void> {
    await this.own?.close();
  }

  private async ask(topic: Topic): Promise<AsyncGenerator<Buffer> | undefined> {
    if (this.own || this.location.databaseUrl) return undefined;
    const holder = await callHolder(this.location.dataDir);
    this.holderPid = holder?.pid;
    return holder && visit(holder.socket, holder.pid, topic);
  }

  private async open(): Promise<OpenPool> {
    const { databaseUrl, dataDir } = this.location;
    if (!databaseUrl && !(await ownsEmbedded(dataDir))) {
      throw new Error(
        `There is no database in ${dataDir}. Give the server's --data or DATABASE_URL.`,
      );
    }
    // A failure that matters fails a query as well.
    return (this.own ??= await openPool({
      ...this.location,
      onError: () => {},
      isAuxiliary: true,
    }));
  }
}

/**
 * False if there is no embedded database. Rejects if it is another user's: opening it makes files,
 * and those that root makes would lock the server out.
 */
export async function ownsEmbedded(dataDir: string): Promise<boolean> {
  const found = await stat(join(dataDir, 'postgres')).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
  });
  if (!found || found.uid === process.getuid?.()) return found !== undefined;
  throw new Error(
    `The database in ${dataDir} belongs to user ${found.uid}. Run this as that user.`,
  );
}
