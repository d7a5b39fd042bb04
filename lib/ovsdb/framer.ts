import { constants } from 'node:buffer';
import { parseAround } from './pieces';

const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const WHITESPACE = new Set([0x20, 0x09, 0x0a, 0x0d]);
/** In a monitor's message, the braces around a table's rows are the third. */
const ROWS_DEPTH = 3;

/**
 * Splits a stream of JSON objects that have no delimiter between them. Each byte is scanned once,
 * and only whole messages are decoded, so a read may end anywhere, even inside a character.
 */
export class Framer {
  private parts: Buffer[] = [];
  private heldBytes = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** Where the table being read is cut, and where the message's earlier ones are. */
  private edges: number[] = [];
  private cutTables: number[][] = [];

  /** A table of rows that is longer than `pieceBytes` is given as `Pieces` of about that size. */
  constructor(
    private readonly maxBytes: number = constants.MAX_STRING_LENGTH,
    private readonly pieceBytes = Infinity,
  ) {}

  /** Returns the messages that `chunk` completes. After a throw the stream is unusable. */
  push(chunk: Buffer): unknown[] {
    const messages: unknown[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at]!;
      if (this.inString) {
        at = this.skipString(chunk, at);
      } else if (byte === OPEN_BRACE) {
        if (this.depth++ === 0) start = at;
        if (this.depth === ROWS_DEPTH) this.edges = [this.heldBytes + at - start + 1];
      } else if (this.depth === 0) {
        if (!WHITESPACE.has(byte)) {
          throw new Error(`expected a JSON object, got byte 0x${byte.toString(16)}`);
        }
      } else if (byte === QUOTE) {
        this.inString = true;
      } else if (byte === CLOSE_BRACE) {
        if (--this.depth > 0) {
          this.cut(this.heldBytes + at - start);
          continue;
        }
        this.hold(chunk.subarray(start, at + 1));
        messages.push(this.takeMessage());
      }
    }
    if (this.depth > 0) this.hold(chunk.subarray(start));
    return messages;
  }

  /** Gives the place of the closing quote, or one past the chunk's end. */
  private skipString(chunk: Buffer, from: number): number {
    let at = this.escaped ? from + 1 : from;
    while (at < chunk.length && chunk[at] !== QUOTE) at += chunk[at] === BACKSLASH ? 2 : 1;
    this.inString = at >= chunk.length;
    this.escaped = at > chunk.length;
    return at;
  }

  /** Call for a closing brace within the message, with its place there. */
  private cut(place: number): void {
    const { depth, edges } = this;
    if (depth === ROWS_DEPTH && place - edges.at(-1)! >= this.pieceBytes) edges.push(place + 1);
    if (depth === ROWS_DEPTH - 1 && edges.length > 1) this.cutTables.push([...edges, place]);
  }

  private hold(part: Buffer): void {
    this.heldBytes += part.length;
    if (this.heldBytes > this.maxBytes) throw new Error(`a message exceeds ${this.maxBytes} bytes`);
    this.parts.push(part);
  }

  private takeMessage(): unknown {
    const [text, tables] = [Buffer.concat(this.parts), this.cutTables];
    this.parts = [];
    this.cutTables = [];
    this.heldBytes = 0;
    return tables.length > 0 ? parseAround(text, tables) : JSON.parse(text.toString());
  }
}
