import { Socket } from 'node:net';

import pg from 'pg';

import { evict, evictOwn, findSilent, SILENCE_MS } from './evict';

const BEAT_MS = 500;
/** Counted in beats and not by the clock, so that a stall of our own does not pass for silence. */
const UNANSWERED_BEATS = 10;

/**
 * TCP takes many minutes to report a peer that is cut off, and never reports one that is frozen.
 * So each pool asks PostgreSQL a question twice a second, on a session of its own, where no slow
 * query or full pool holds it up. That serves both ends:
 *
 * - When no answer comes, the pool's connections are ended and new ones refused, so that queries
 *   fail instead of hanging.
 * - When another process stops asking, its sessions are ended, so that their locks come free. A
 *   timeout on idle sessions would also cut off a lone server that is merely busy.
 */
export class Heartbeat {
  /** It has hung up on all the pool's connections, and opens none until PostgreSQL has ended them. */
  private hasHungUp = false;
  private readonly sockets = new Set<Socket>();
  private readonly timer = setInterval(() => this.beat(), BEAT_MS).unref();
  private own: { client: pg.Client; socket: Socket } | undefined;
  /** How long the open question has waited, if there is one. */
  private beats: number | undefined;
  private answeredAt = -Infinity;

  constructor(
    /** The pool's, with a name from `newSessionName`. */
    private readonly config: pg.ClientConfig,
    private readonly onError: (error: Error) => void,
    private readonly mayEvict: boolean,
  ) {}

  /** For the pool's `stream` option. */
  readonly newSocket = (): Socket => {
    const socket = new Socket();
    if (this.hasHungUp) socket.connect = () => socket.destroy(silence());
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  };

  /** Call once the pool has ended. A goodbye that is never answered must not keep the process. */
  close(): void {
    clearInterval(this.timer);
    for (const socket of this.sockets) socket.unref();
    void this.own?.client.end();
    this.own?.socket.unref();
  }

  private beat(): void {
    if (this.beats === undefined) return void this.ask();
    if (++this.beats < UNANSWERED_BEATS) return;
    if (!this.hasHungUp) this.onError(silence());
    this.hasHungUp = true;
    for (const socket of [this.own?.socket, ...this.sockets]) socket?.destroy(silence());
  }

  private async ask(): Promise<void> {
    this.beats = 0;
    try {
      const session = this.own?.client ?? (await this.connect());
      if (this.hasHungUp) await evictOwn(session);
      this.hasHungUp = false;
      await this.lookAtOthers(session);
    } catch (error) {
      this.own?.socket.destroy();
      this.own = undefined;
      // A server that turns this one connection down, having too many, may still serve the others.
      if (error instanceof pg.DatabaseError) this.hasHungUp = false;
    }
    this.beats = undefined;
  }

  private async lookAtOthers(session: pg.Client): Promise<void> {
    const found = await findSilent(session);
    // After a gap in our own beats, the silence may have been the database's or the network's.
    const mayJudge = performance.now() - this.answeredAt < SILENCE_MS / 2;
    this.answeredAt = performance.now();
    for (const silent of this.mayEvict && mayJudge ? found : []) {
      const count = await evict(session, silent);
      if (count === 0) continue;
      this.onError(new Error(`Server ${silent.process} is silent: ended ${count} of its sessions`));
    }
  }

  private async connect(): Promise<pg.Client> {
    const socket = new Socket();
    const client = new pg.Client({ ...this.config, stream: () => socket });
    // The next question reports it.
    client.on('error', () => {});
    this.own = { client, socket };
    await client.connect();
    return client;
  }
}

/** Shaped as the kernel's own report would be, so that Prisma and we read it as one. */
function silence(): Error {
  const message = `PostgreSQL has not answered for ${(UNANSWERED_BEATS * BEAT_MS) / 1000} seconds`;
  return Object.assign(new Error(message), { code: 'ETIMEDOUT', syscall: 'read', errno: -110 });
}
