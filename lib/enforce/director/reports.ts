import { randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';
import { type ReportBody, SILENCE_MS, type SwitchReport } from '@/lib/formats/agent-protocol';

import { coalesce } from '../coalesce';
import type { AgentState } from './types';
import { digestOf } from './version';

export const REPORTS_CHANNEL = 'portcullis_reports';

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
    await this.db.$executeRaw`
      INSERT INTO agent_reports (host_id, session)
      SELECT ${hostId}, ${session} FROM pg_notify(${REPORTS_CHANNEL}, '')
      ON CONFLICT (host_id) DO UPDATE SET session = ${session}, is_current = false, refusal = NULL`;
    await this.refresh();
    return session;
  }

  async endSession(hostId: string, session: string): Promise<void> {
    await this.db.$executeRaw`
      UPDATE agent_reports SET session = NULL, is_current = false
      FROM pg_notify(${REPORTS_CHANNEL}, '') WHERE host_id = ${hostId} AND session = ${session}`;
    await this.refresh();
  }

  async noteRefusal(hostId: string, refusal: string): Promise<void> {
    if (this.rows.get(hostId)?.refusal === refusal) return;
    await this.db.$executeRaw`
      INSERT INTO agent_reports (host_id, refusal)
      SELECT ${hostId}, ${refusal} FROM pg_notify(${REPORTS_CHANNEL}, '')
      ON CONFLICT (host_id) DO UPDATE SET refusal = ${refusal}`;
    await this.refresh();
  }

  /** False if the report belongs to a stream that has ended, or was overtaken on its way. */
  async store(
    hostId: string,
    { session, generation, report, packets }: ReportBody,
  ): Promise<boolean> {
    const digest = digestOf(report);
    const [stored] = await this.db.$queryRaw<{ isNews: boolean }[]>`
      UPDATE agent_reports AS next SET
        is_current = true, seen_at = now(), generation = ${generation}, digest = ${digest},
        report = CASE WHEN next.digest = ${digest} THEN next.report ELSE ${JSON.stringify(report)}::jsonb END,
        packets = ${JSON.stringify(packets)}::jsonb, incarnation = current_incarnation()
      FROM agent_reports AS last
      WHERE next.host_id = ${hostId} AND last.host_id = ${hostId} AND next.session = ${session}
        AND (next.generation <= ${generation} OR NOT next.is_current)
      RETURNING NOT (
        last.is_current AND last.digest = ${digest} AND last.generation = ${generation}
        AND last.seen_at > now() - ${SILENCE_MS} * interval '1 ms'
        AND last.incarnation IS NOT DISTINCT FROM next.incarnation
      ) AS "isNews"`;
    if (stored?.isNews) {
      await this.db.$executeRaw`SELECT pg_notify(${REPORTS_CHANNEL}, '')`;
      await this.refresh();
    }
    return stored !== undefined;
  }

  private async read(): Promise<void> {
    const known = [...this.rows.values()].map(({ hostId, digest }) => hostId + digest);
    const rows = await this.db.$queryRaw<Row[]>`
      SELECT host_id AS "hostId", session, seen_at AS "seenAt", generation::float8, refusal, digest,
        is_current AND seen_at > now() - ${SILENCE_MS} * interval '1 ms'
          AND incarnation IS NOT DISTINCT FROM current_incarnation() AS "isLive",
        CASE WHEN host_id || digest <> ALL(${known}::text[]) THEN report END AS report
      FROM agent_reports ORDER BY host_id`;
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
