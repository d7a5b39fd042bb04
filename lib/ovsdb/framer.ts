import { constants } from 'node:buffer';

const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const WHITESPACE = new Set([0x20, 0x09, 0x0a, 0x0d]);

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

  constructor(private readonly maxBytes: number = constants.MAX_STRING_LENGTH) {}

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
      } else if (this.depth === 0) {
        if (!WHITESPACE.has(byte)) {
          throw new Error(`expected a JSON object, got byte 0x${byte.toString(16)}`);
        }
      } else if (byte === QUOTE) {
        this.inString = true;
      } else if (byte === CLOSE_BRACE && --this.depth === 0) {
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

  private hold(part: Buffer): void {
    this.heldBytes += part.length;
    if (this.heldBytes > this.maxBytes) throw new Error(`a message exceeds ${this.maxBytes} bytes`);
    this.parts.push(part);
  }

  private takeMessage(): unknown {
    const text = Buffer.concat(this.parts).toString();
    this.parts = [];
    this.heldBytes = 0;
    return JSON.parse(text);
  }
}
