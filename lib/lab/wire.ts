import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { Command } from './command';

/** A guest's eth0, below its IP stack. */
export interface Wire {
  send(frames: Buffer[]): Promise<void>;
  /** Sends the frames again and again. The function it gives stops that, and counts the rounds. */
  repeat(frames: Buffer[]): Promise<() => Promise<number>>;
  /** How many of the frames that have arrived so far hold these bytes. */
  count(content: Buffer): Promise<number>;
  /** The different frames that have arrived so far, which it then forgets. */
  take(): Promise<Buffer[]>;
  close(): Promise<void>;
}

// Node cannot open a packet socket. One thread, so that a count sees all that the socket holds.
const PROGRAM = `
import collections, json, select, socket, sys, time
link = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(3))
link.bind(('eth0', 0))
seen, repeated, rounds, due = collections.Counter(), [], 0, 0
while True:
    ready = select.select([link, sys.stdin], [], [], 0.002 if repeated else None)[0]
    while select.select([link], [], [], 0)[0]:
        frame, peer = link.recvfrom(65536)
        seen[frame] += peer[2] != socket.PACKET_OUTGOING
    if repeated and time.monotonic() >= due:
        for frame in repeated: link.send(frame)
        rounds, due = rounds + 1, time.monotonic() + 0.005
    if sys.stdin not in ready: continue
    line = sys.stdin.readline()
    if not line: break
    verb, *frames = json.loads(line)
    frames, answer = [bytes.fromhex(frame) for frame in frames], 0
    if verb == 'send':
        for frame in frames: link.send(frame)
    if verb == 'repeat': answer, repeated, rounds = rounds, frames, 0
    if verb == 'count': answer = sum(n for frame, n in seen.items() if frames[0] in frame)
    if verb == 'take':
        answer = ' '.join(frame.hex() for frame, n in seen.items() if n)
        seen.clear()
    print(answer, flush=True)
`;

export async function openWire(
  spawnInGuest: (...command: Command) => Promise<ChildProcessWithoutNullStreams>,
): Promise<Wire> {
  const child = await spawnInGuest('python3', '-I', '-c', PROGRAM);
  const ended = Promise.all([text(child.stderr), once(child, 'close')]);
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  // A write fails only when the program has ended, which `exchange` reports with its cause.
  child.stdin.on('error', () => {});

  async function exchange(verb: string, frames: Buffer[]): Promise<string> {
    const request = [verb, ...frames.map((frame) => frame.toString('hex'))];
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error(`The guest's wire has closed. ${(await ended)[0]}`.trim());
    return value;
  }

  // One request at a time: the program would not notice a second line in its read buffer.
  let last: Promise<unknown> = Promise.resolve();
  function ask(verb: 'send' | 'repeat' | 'count' | 'take', frames: Buffer[]): Promise<string> {
    const answer = last.then(() => exchange(verb, frames));
    last = answer.catch(() => {});
    return answer;
  }

  await ask('send', []);
  return {
    send: async (frames) => void (await ask('send', frames)),
    async repeat(frames) {
      await ask('repeat', frames);
      return () => ask('repeat', []).then(Number);
    },
    count: (content) => ask('count', [content]).then(Number),
    async take() {
      const frames = (await ask('take', [])).match(/\w+/g) ?? [];
      return frames.map((frame) => Buffer.from(frame, 'hex'));
    },
    async close() {
      child.stdin.end();
      await ended;
    },
  };
}
