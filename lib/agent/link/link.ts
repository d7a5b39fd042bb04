import { setTimeout as delay } from 'node:timers/promises';

import { AGENT_PATHS, SILENCE_MS, type Standing, whyRefused } from '@/lib/formats/agent-protocol';
import type { TrafficBatch } from '@/lib/formats/traffic-protocol';

import type { ChassisAgent } from '../chassis';
import type { TrafficSource } from '../traffic/types';
import { TrafficWatcher } from '../traffic/watcher';
import type { Host } from '../types';
import { Connection, Refusal } from './connection';
import { type Enrolment, newEnrolment, readEnrolment, saveEnrolment } from './enrolment';
import { Session } from './session';

const RETRY_MS = { first: 100, longest: 10_000 };

export interface LinkOptions {
  url: string;
  stateDir: string;
  /** Called before each attempt, so that a replaced token needs no restart. */
  readToken(): Promise<string>;
  /** Takes the first server that accepts the token, whatever the state folder came from. */
  reEnrol?: boolean;
  chassis?: ChassisAgent;
  /** False records no traffic. */
  isWatching?: boolean;
  say(message: string): void;
}

export interface Link {
  close(): Promise<void>;
}

/** Keeps a host level with its server. Without one, the host goes on enforcing what it has. */
export async function startLink(host: Host & TrafficSource, options: LinkOptions): Promise<Link> {
  const enrolment = options.reEnrol ? undefined : await readEnrolment(options.stateDir);
  const watcher =
    options.isWatching === false
      ? undefined
      : new TrafficWatcher({
          sources: options.chassis ? [host, options.chassis] : [host],
          send: (batch, signal) => sendBatch(options, batch, signal),
          say: options.say,
        });
  return new ServerLink(host, options, enrolment, watcher);
}

/** Apart from the stream, so that trouble with traffic never holds up a rule. */
async function sendBatch(
  { url, readToken, say }: LinkOptions,
  batch: TrafficBatch,
  signal: AbortSignal,
): Promise<void> {
  const connection = new Connection(url, await readToken());
  const end = (): void => connection.end(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener('abort', end);
  try {
    await connection.post(AGENT_PATHS.traffic, batch);
  } catch (error) {
    // It would be refused again, and hold up all that come after it.
    if (!(error instanceof Refusal && [400, 413].includes(error.status))) throw error;
    say(`The server refused some traffic records: ${error.message}`);
  } finally {
    signal.removeEventListener('abort', end);
  }
}

class ServerLink implements Link {
  private readonly closing = new AbortController();
  private readonly running: Promise<void>;
  private connection: Connection | undefined;
  private saving: Promise<void> | undefined;
  private lastSaid = '';

  constructor(
    private readonly host: Host,
    private readonly options: LinkOptions,
    private enrolment: Enrolment | undefined,
    private readonly watcher: TrafficWatcher | undefined,
  ) {
    this.running = this.keepConnected();
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.connection?.end(this.closing.signal.reason);
    await Promise.all([this.running, this.saving, this.watcher?.close()]);
  }

  private async keepConnected(): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 0; !signal.aborted; failures++) {
      const startedAt = performance.now();
      await this.follow().catch(({ message, cause }: Error) => {
        const detail = cause instanceof Error ? ` (${cause.message})` : '';
        if (!signal.aborted) this.say(`Not connected to ${this.options.url}: ${message}${detail}`);
      });
      if (performance.now() - startedAt > SILENCE_MS) failures = 0;
      // The jitter keeps a whole fleet from returning in step.
      const ceiling = Math.min(RETRY_MS.first * 2 ** failures, RETRY_MS.longest);
      await delay((ceiling * (1 + Math.random())) / 2, null, { signal }).catch(() => {});
    }
  }

  private async follow(): Promise<void> {
    const { url, readToken } = this.options;
    const connection = new Connection(url, await readToken());
    this.connection = connection;
    this.closing.signal.throwIfAborted();
    const held = this.held();
    let session: Session | undefined;
    try {
      for await (const message of connection.messages(held)) {
        if (message.type === 'end') throw new Error(message.reason);
        if (message.type === 'changes') session?.take(message);
        else if (message.type === 'chassis') this.options.chassis?.take(message.orders);
        else if (message.type === 'question') session?.reply(message.id, message.question);
        else if (message.type === 'all' && !session) {
          const refusal = whyRefused(held, message);
          if (refusal) throw new Error(refusal);
          this.enrolment ??= this.enrol(message);
          session = new Session(
            this.host,
            connection,
            this.enrolment.id,
            message,
            this.options.chassis,
            this.watcher,
          );
          this.say(`Connected to ${url} as host ${message.host}.`);
        }
      }
    } finally {
      this.options.chassis?.disconnected();
      await session?.close();
    }
  }

  private enrol(standing: Standing): Enrolment {
    const fresh = newEnrolment(standing);
    this.saving = saveEnrolment(this.options.stateDir, fresh, this.closing.signal);
    return fresh;
  }

  private held(): Standing | undefined {
    if (!this.enrolment) return undefined;
    const { installation, host } = this.enrolment;
    const { generation, term } = this.host.status();
    return { installation, host, generation: generation ?? 0, ...(term && { term }) };
  }

  /** Once for each cause, not at every attempt. */
  private say(message: string): void {
    if (message !== this.lastSaid) this.options.say(message);
    this.lastSaid = message;
  }
}
