import { randomUUID } from 'node:crypto';

import { sql } from 'kysely';

import type { Db } from '@/lib/db/database';
import { ago, allOf, jsonb, kysely, notify } from '@/lib/db/query';
import { type ReportBody, SILENCE_MS, type SwitchReport } from '@/lib/formats/agent-protocol';

import type { AgentState } from '../agent-types';
import { coalesce } from '../coalesce';
import { digestOf } from './version';

export const REPORTS_CHANNEL = 'portcullis_reports';

/** Changes whenever PostgreSQL starts, and so with every restore of its files. */
const INCARNATION = sql<string | null>`current_incarnation()`;

interface Row extends AgentState {
  hostId: string;
  digest: string;
}

/**
 * Keeps agents' reports in the database, and a copy of them here. The database's clock alone decides
 * who has gone silent, so servers agree.
 */
export class AgentReports {
  /** Resolves once the copy holds every report stored before the call. */
  readonly refresh = coalesce(() => this.read());
  private rows = new Map<string, Row>();

  constructor(
    private readonly db: Db,
    private readonly onChange: () => void,
  ) {}

  get states(): ReadonlyMap<string, AgentState> {
    return this.rows;
  }

  /** Takes over from any stream that the host has open, on any server. */
  async beginSession(hostId: string): Promise<string> {
    const session = randomUUID();
    await this.db.agentReport.upsert({
      where: { host_id: hostId },
      create: { host_id: hostId, session },
      update: { session, is_current: false, refusal: null },
    });
    await this.publish();
    return session;
  }

  async endSession(hostId: string, session: string): Promise<void> {
    await this.db.agentReport.updateMany({
      where: { host_id: hostId, session },
      data: { session: null, is_current: false },
    });
    await this.publish();
  }

  async noteRefusal(hostId: string, refusal: string): Promise<void> {
    if (this.rows.get(hostId)?.refusal === refusal) return;
    await this.db.agentReport.upsert({
      where: { host_id: hostId },
      create: { host_id: hostId, refusal },
      update: { refusal },
    });
    await this.publish();
  }

  /** False if the report belongs to a stream that has ended, or was overtaken on its way. */
  async store(
    hostId: string,
    { session, generation, report, packets }: ReportBody,
  ): Promise<boolean> {
    const digest = digestOf(report);
    const reached = BigInt(generation);
    const stored = await kysely(this.db)
      .updateTable('agent_reports as next')
      .from('agent_reports as last')
      .set((eb) => ({
        is_current: true,
        seen_at: ago(0),
        generation: reached,
        digest,
        report: eb
          .case()
          .when('next.digest', '=', digest)
          .then(eb.ref('next.report'))
          .else(jsonb(report))
          .end(),
        packets: packets === undefined ? null : jsonb(packets),
        incarnation: INCARNATION,
      }))
      .where('next.host_id', '=', hostId)
      .where('last.host_id', '=', hostId)
      .where('next.session', '=', session)
      .where((eb) => eb('next.generation', '<=', reached).or('next.is_current', '=', false))
      .returning((eb) =>
        eb
          .and([
            eb.and({ 'last.is_current': true, 'last.digest': digest, 'last.generation': reached }),
            eb('last.seen_at', '>', ago(SILENCE_MS)),
            eb('last.incarnation', 'is not distinct from', INCARNATION),
          ])
          .as('isRepeat'),
      )
      .executeTakeFirst();
    if (stored && !stored.isRepeat) await this.publish();
    return stored !== undefined;
  }

  private async publish(): Promise<void> {
    await notify(this.db, REPORTS_CHANNEL);
    await this.refresh();
  }

  private async read(): Promise<void> {
    const known = [...this.rows.values()].map(({ hostId, digest }) => hostId + digest);
    const found = await kysely(this.db)
      .selectFrom('agent_reports')
      .select([
        'host_id as hostId',
        'session',
        'seen_at as seenAt',
        'generation',
        'refusal',
        'digest',
      ])
      .select((eb) => [
        eb
          .and([
            eb.ref('is_current'),
            eb('seen_at', '>', ago(SILENCE_MS)),
            eb('incarnation', 'is not distinct from', INCARNATION),
          ])
          .as('isLive'),
        eb
          .case()
          .when(eb('host_id', '||', eb.ref('digest')), '<>', allOf(known))
          .then(eb.ref('report'))
          .end()
          .$castTo<SwitchReport | null>()
          .as('report'),
      ])
      .orderBy('host_id')
      .execute();
    const rows = found.map((row): Row => ({
      ...row,
      generation: Number(row.generation),
      isLive: Boolean(row.isLive),
    }));
    const before = summarize(this.rows.values());
    const kept = (row: Row): SwitchReport | null => this.rows.get(row.hostId)?.report ?? null;
    this.rows = new Map(
      rows.map((row) => [row.hostId, { ...row, report: row.report ?? kept(row) }]),
    );
    if (summarize(rows) !== before) this.onChange();
  }
}

function summarize(rows: Iterable<Row>): string {
  return JSON.stringify([...rows].map((row) => ({ ...row, seenAt: null, report: null })));
}
