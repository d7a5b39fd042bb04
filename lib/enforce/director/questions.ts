import { randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';
import type { Answer, AnswerBody, Question } from '@/lib/formats/agent-protocol';
import { ServiceError } from '@/lib/services/errors';

import { coalesce } from '../coalesce';

export const QUESTIONS_CHANNEL = 'portcullis_questions';

const PATIENCE_MS = 10_000;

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
      await this.db.$executeRaw`
        INSERT INTO agent_questions (id, host_id, question)
        SELECT ${id}, ${hostId}, ${JSON.stringify(question)}::jsonb FROM pg_notify(${QUESTIONS_CHANNEL}, '')`;
      await this.relay();
      const answer = await answered;
      if (!answer) throw new ServiceError('ServiceUnavailable', "The host's agent did not answer.");
      if ('error' in answer) throw new ServiceError('Conflict', answer.error);
      return answer;
    } finally {
      this.waiting.delete(id);
      await this.db.$executeRaw`
        DELETE FROM agent_questions WHERE id = ${id} OR asked_at < now() - interval '1 minute'`;
    }
  }

  async answer(hostId: string, { id, answer }: AnswerBody): Promise<void> {
    await this.db.$executeRaw`
      UPDATE agent_questions SET answer = ${JSON.stringify(answer)}::jsonb
      FROM pg_notify(${QUESTIONS_CHANNEL}, '') WHERE id = ${id} AND host_id = ${hostId}`;
    await this.relay();
  }

  private async read(): Promise<void> {
    const rows = await this.db.$queryRaw<
      { id: string; host_id: string; question: Question; answer: Reply | null }[]
    >`SELECT * FROM agent_questions WHERE asked_at > now() - ${PATIENCE_MS} * interval '1 ms'`;
    for (const { id, host_id, question, answer } of rows) {
      if (answer) this.waiting.get(id)?.(answer);
      else if (!this.relayed.has(id)) this.send(host_id, id, question);
    }
    this.relayed = new Set(rows.map(({ id }) => id));
  }
}
