import { z } from 'zod';

import { checkValue } from '@/lib/formats/documents';
import {
  AGENT_PATHS,
  type ServerMessage,
  serverMessage,
  SILENCE_MS,
  type Standing,
} from '@/lib/formats/agent-protocol';
import { OPERATOR_RULES } from '@/lib/formats/operator-protocol';

const refusal = z.object({ NeutronError: z.object({ message: z.string() }) });

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** One stream from the server, and the calls that belong to it. Whatever fails ends all of it. */
export class Connection {
  private readonly ending = new AbortController();

  constructor(
    private readonly url: string,
    private readonly token: string,
  ) {}

  /** Never returns: it throws the reason why the stream ended. */
  async *messages(
    held: Standing | undefined,
    capabilities = [OPERATOR_RULES],
  ): AsyncGenerator<ServerMessage> {
    const query = new URLSearchParams(held && { ...held, generation: String(held.generation) });
    query.set('capabilities', capabilities.join());
    // A connection can die without a word, and the server's pulse is what shows that it has not.
    const watchdog = setTimeout(
      () => this.end(new Error('The server has gone silent.')),
      SILENCE_MS,
    );
    try {
      const { body } = await this.call(`${AGENT_PATHS.stream}?${query}`);
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      // Node's fetch holds the signal weakly, and stops heeding it after a garbage collection.
      const { signal } = this.ending;
      signal.addEventListener('abort', () => void reader?.cancel().catch(() => {}));
      signal.throwIfAborted();
      let unfinished = '';
      for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
        watchdog.refresh();
        const lines = next.value.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? '';
        for (const line of lines) yield parseMessage(line);
      }
      signal.throwIfAborted();
      throw new Error('The server closed the stream.');
    } finally {
      clearTimeout(watchdog);
      this.end(new Error('The stream has ended.'));
    }
  }

  async post(path: string, body: object): Promise<void> {
    const patience = setTimeout(
      () => this.end(new Error('The server took no report.')),
      SILENCE_MS,
    );
    await this.call(path, JSON.stringify(body)).finally(() => clearTimeout(patience));
  }

  end(reason: unknown): void {
    this.ending.abort(reason);
  }

  private async call(path: string, body?: string): Promise<Response> {
    const response = await fetch(this.url + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body,
      // The token must not follow a redirect.
      redirect: 'error',
      signal: this.ending.signal,
    });
    if (response.ok) return response;
    const told = refusal.safeParse(await response.json().catch(() => null)).data;
    throw new Refusal(
      response.status,
      told?.NeutronError.message ?? `The answer was status ${response.status}. Check --url.`,
    );
  }
}

function parseMessage(line: string): ServerMessage {
  if (!line.startsWith('{')) throw new Error('The answer is not from Portcullis. Check --url.');
  const checked = checkValue(serverMessage, JSON.parse(line));
  if (checked.ok) return checked.value;
  const [fault] = checked.problems;
  throw new Error(
    `The server sent what this agent cannot read: ${fault?.field}: ${fault?.message}.`,
  );
}
