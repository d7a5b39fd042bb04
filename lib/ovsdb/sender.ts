import type { Writable } from 'node:stream';

export interface Outgoing {
  readonly id: unknown;
  readonly params?: readonly unknown[];
  readonly [member: string]: unknown;
}

/** So many operations take a millisecond or two to print. */
export const PARAMS_IN_PIECE = 250;
/** A few operations can be long too, and their progress must be heard of. */
const BYTES_IN_PIECE = 2 ** 20;

type Piece = string | Buffer;

/**
 * Writes messages in order. A long one is printed a piece at a time, as the socket takes it, so that
 * other work goes on, and the server parses its start while we print the rest.
 */
export class Sender {
  private readonly queue: { id: unknown; pieces: Iterator<Piece, string> }[] = [];

  /** `progressed` hears of each piece of a long message, but its last, that the socket has taken. */
  constructor(
    private readonly socket: Writable,
    private readonly progressed: (id: unknown, length: number) => void,
  ) {}

  send(message: Outgoing): void {
    if (this.queue.push({ id: message.id, pieces: piecesOf(message) }) === 1) this.flush();
  }

  private flush(): void {
    for (let first = this.queue[0]; first && !this.socket.destroyed; first = this.queue[0]) {
      const { id } = first;
      const { value: text, done } = first.pieces.next();
      if (!done) {
        // A write that is taken at once calls back before the event loop has turned.
        this.socket.write(text, (error) => error ?? setImmediate(() => this.resume(id, text)));
        return;
      }
      this.socket.write(text);
      this.queue.shift();
    }
  }

  private resume(id: unknown, written: Piece): void {
    this.progressed(id, written.length);
    this.flush();
  }
}

function* piecesOf(message: Outgoing): Generator<Piece, string> {
  const { params = [], ...rest } = message;
  if (params.length <= PARAMS_IN_PIECE) {
    const text = JSON.stringify(message);
    if (text.length <= BYTES_IN_PIECE) return text;
    yield* cut(text);
    return '';
  }
  let lead = `${JSON.stringify(rest).slice(0, -1)},"params":[`;
  for (let at = 0; at < params.length; at += PARAMS_IN_PIECE) {
    yield* cut(lead + JSON.stringify(params.slice(at, at + PARAMS_IN_PIECE)).slice(1, -1));
    lead = ',';
  }
  return ']}';
}

/** Cuts bytes and not text, which could part a surrogate pair. */
function* cut(text: string): Generator<Piece> {
  if (text.length <= BYTES_IN_PIECE) return yield text;
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += BYTES_IN_PIECE) {
    yield bytes.subarray(at, at + BYTES_IN_PIECE);
  }
}
