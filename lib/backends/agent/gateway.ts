import { digest } from '@/lib/auth/secrets';
import {
  type AnswerBody,
  LOST_HISTORY,
  type ReportBody,
  type Standing,
  whyRefused,
} from '@/lib/formats/agent-protocol';
import { OPERATOR_RULES } from '@/lib/formats/operator-protocol';
import { ServiceError } from '@/lib/model/errors';

import type { AgentGateway } from '../agent-types';
import { isInOurHistory } from '../history';
import type { BackendParts } from '../types';
import type { DirectedState } from './desired';
import type { Directed } from './directed';
import { AgentQuestions } from './questions';
import type { AgentReports } from './reports';
import { AgentStream, type HostContents } from './stream';

const BAD_TOKEN = "This is no host's token. It may have been revoked or replaced.";

/** Holds the streams of the agents that are connected to this server. */
export class Gateway implements AgentGateway {
  readonly questions: AgentQuestions;
  private readonly streams = new Map<string, AgentStream>();
  private readonly farewells = new Set<Promise<void>>();

  constructor(
    private readonly parts: BackendParts,
    private readonly desired: DirectedState,
    private readonly reports: AgentReports,
  ) {
    this.questions = new AgentQuestions(parts.database.client, (hostId, id, question) =>
      this.streams.get(hostId)?.send({ type: 'question', id, question }),
    );
  }

  async authenticate(token: string): Promise<string> {
    const where = { token_digest: digest(token) };
    const host = await this.parts.database.client.host.findUnique({ where, select: { id: true } });
    if (!host) throw new ServiceError('Unauthorized', BAD_TOKEN);
    return host.id;
  }

  async openStream(
    token: string,
    held: Standing | undefined,
    capabilities: readonly string[],
  ): Promise<ReadableStream<Uint8Array>> {
    const { follower, installationId: installation } = this.parts;
    const hostId = await this.authenticate(token);
    await follower.catchUp();
    const identity = { installation, host: this.desired.hosts.get(hostId)?.name ?? '' };
    // Checked here too, so that a misplaced token cannot unseat the host's own agent.
    const refusal =
      whyRefused(held, { ...identity, generation: follower.generation }) ??
      (await this.whyLost(held));
    if (refusal) {
      await this.reports.noteRefusal(hostId, refusal);
      throw new ServiceError('Conflict', refusal);
    }

    const session = await this.reports.beginSession(hostId);
    const stream = new AgentStream(
      session,
      digest(token),
      identity,
      () => ({
        generation: follower.generation,
        term: follower.newestToken ?? undefined,
        ...objectsFor(this.desired.on(hostId), capabilities.includes(OPERATOR_RULES)),
        closedBridges: this.desired.hosts.get(hostId)?.mappings.map(({ bridge }) => bridge) ?? [],
      }),
      () => this.forget(hostId, stream),
    );
    this.streams.get(hostId)?.end('Another agent has connected with this token.');
    this.streams.set(hostId, stream);
    this.endOutdated();
    return stream.body;
  }

  async takeReport(hostId: string, body: ReportBody): Promise<void> {
    if (await this.reports.store(hostId, body)) return;
    throw new ServiceError('Conflict', 'The stream that this report answers has ended.');
  }

  takeAnswer(hostId: string, body: AnswerBody): Promise<void> {
    return this.questions.answer(hostId, body);
  }

  streamOf(hostId: string): AgentStream | undefined {
    return this.streams.get(hostId);
  }

  push(hostIds: ReadonlySet<string>): void {
    if (hostIds.size > 0) this.endOutdated();
    for (const hostId of hostIds) this.streams.get(hostId)?.update();
  }

  endOutdated(): void {
    for (const [hostId, stream] of this.streams) {
      if (this.desired.hosts.get(hostId)?.tokenDigest !== stream.tokenDigest) {
        stream.end(BAD_TOKEN);
      } else if (this.reports.states.get(hostId)?.session !== stream.session) {
        stream.end('Another agent has connected with this token.');
      }
    }
  }

  endAll(reason: string): void {
    for (const stream of this.streams.values()) stream.end(reason);
  }

  async close(): Promise<void> {
    this.endAll('The server is stopping.');
    await Promise.all(this.farewells);
  }

  /** A restored database's count soon overtakes the agent's, with older rules behind it. */
  private async whyLost(held: Standing | undefined): Promise<string | undefined> {
    if (!held?.term) return undefined;
    const moment = { token: held.term, generation: held.generation };
    return (await isInOurHistory(this.parts.database.client, moment)) ? undefined : LOST_HISTORY;
  }

  private forget(hostId: string, stream: AgentStream): void {
    if (this.streams.get(hostId) === stream) this.streams.delete(hostId);
    const farewell = this.reports
      .endSession(hostId, stream.session)
      .catch((err) => this.parts.log.warn({ err }, 'Could not record that an agent has left'))
      .finally(() => this.farewells.delete(farewell));
    this.farewells.add(farewell);
  }
}

function objectsFor(directed: readonly Directed[], knowsOperatorRules: boolean): HostContents {
  if (!knowsOperatorRules) {
    return {
      objects: directed.flatMap(({ object, operator }) => operator?.forOldAgent() ?? object ?? []),
      rules: new Set(),
    };
  }
  return {
    objects: directed.flatMap(({ object }) => object ?? []),
    rules: new Set(directed.flatMap(({ operator }) => operator?.rules ?? [])),
  };
}
