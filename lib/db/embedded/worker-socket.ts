import { Duplex } from 'node:stream';

type Done = (error?: Error | null) => void;

/** As much of a `net.Socket` as node-postgres uses, with the database's thread at the far end. */
export class WorkerSocket extends Duplex {
  constructor(private readonly send: (bytes: Uint8Array) => void) {
    super();
  }

  connect(): this {
    process.nextTick(() => this.emit('connect'));
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  override _read(): void {
    // Replies are pushed as they arrive.
  }

  /** A query's messages travel together: PGlite recovers from an error only within one batch. */
  override _writev(chunks: { chunk: Buffer }[], done: Done): void {
    try {
      // The copy keeps Node's shared buffer pool from being cloned along with the message.
      this.send(new Uint8Array(Buffer.concat(chunks.map(({ chunk }) => chunk))));
      done();
    } catch (error) {
      done(error as Error);
    }
  }

  override _final(done: Done): void {
    done();
    this.destroy();
  }
}
