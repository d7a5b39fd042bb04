import { randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';
import { ago, jsonb, kysely, notify } from '@/lib/db/query';
import type { Answer, AnswerBody, Question } from '@/lib/formats/agent-protocol';
import { ServiceError } from '@/lib/model/errors';

import { coalesce } from '../coalesce';

export const QUESTIONS_CHANNEL = 'portcullis_questions';

const PATIENCE_MS = 10_000;
const ABANDONED_MS = 60_000;

type Reply = AnswerBody['answer'];

/** Carries questions to agents and answers back through the database, since any server may hold the stream. */
export class AgentQuestions {
  /** Passes on the questions and answers that are this server's to pass on. */
  readonly relay = coalesce(() => this.read());
  private readonly waiting = new Map<string, (answer: Reply) => void>();
  private relayed = new Set<string>();

  constructor(
    private readonly db: Db,
    /** Does nothing unless this server holds the host's stream. */
    private readonly send: (hostId: string, id: string, question: Question) => void,
  ) {}

  async ask(hostId: string, question: Question): Promise<Answer> {
    const id = randomUUID();
    const answered = new Promise<Reply | undefined>((resolve) => {
      this.waiting.set(id, resolve);
      setTimeout(() => resolve(undefined), PATIENCE_MS).unref();
    });
    try {
      await kysely(this.db)
        .insertInto('agent_questions')
        .values({ id, host_id: hostId, question: jsonb(question) })
        .execute();
      await notify(this.db, QUESTIONS_CHANNEL);
      await this.relay();
      const answer = await answered;
      if (!answer) throw new ServiceError('ServiceUnavailable', "The host's agent did not answer.");
      if ('error' in answer) throw new ServiceError('Conflict', answer.error);
      return answer;
    } finally {
      this.waiting.delete(id);
      await kysely(this.db)
        .deleteFrom('agent_questions')
        .where((eb) => eb('id', '=', id).or('asked_at', '<', ago(ABANDONED_MS)))
        .execute();
    }
  }

  async answer(hostId: string, { id, answer }: AnswerBody): Promise<void> {
    await kysely(this.db)
      .updateTable('agent_questions')
      .set({ answer: jsonb(answer) })
      .where('id', '=', id)
      .where('host_id', '=', hostId)
      .execute();
    await notify(this.db, QUESTIONS_CHANNEL);
    await this.relay();
  }

  private async read(): Promise<void> {
    const rows = await kysely(this.db)
      .selectFrom('agent_questions')
      .selectAll()
      .where('asked_at', '>', ago(PATIENCE_MS))
      .$narrowType<{ question: Question; answer: Reply | null }>()
      .execute();
    for (const { id, host_id, question, answer } of rows) {
      if (answer) this.waiting.get(id)?.(answer);
      else if (!this.relayed.has(id)) this.send(host_id, id, question);
    }
    this.relayed = new Set(rows.map(({ id }) => id));
  }
}
