import { createSocket } from 'node:dgram';
import { appendFile } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Db, Prisma } from '@/lib/db/database';
import { toOcsf } from '@/lib/formats/ocsf';
import { Pace } from '@/lib/model/pace';
import type { TrafficDestination } from '@/lib/model/settings';
import type { Judged } from './attribute';

import pLimit from 'p-limit';

/** Facility local0, severity informational. */
const SYSLOG_PRIORITY = 134;

/** About 100 MB. */
const MOST_WAITING = 100_000;
const CLOSING_MS = 2000;

/** Exports the records that Neutron's logs select, by default to the server's log. A slow store never holds up recording. */
export class TrafficExporter {
  private readonly inTurn = pLimit(1);
  private waiting = 0;
  private failed = 0;

  constructor(
    private readonly db: Db,
    private readonly destination: TrafficDestination | undefined,
    private readonly log: Logger,
  ) {}

  async take(records: readonly Judged[]): Promise<void> {
    const logs = await this.db.trafficLog
      .findMany({ where: { enabled: true } })
      .catch((err) => this.fail(err, records.length));
    if (!logs?.length) return;
    const events: object[] = [];
    await new Pace().each(records, (record) => {
      const ids = logs.flatMap((each) => (selects(each, record) ? each.id : []));
      if (ids.length > 0) events.push(toOcsf(record, ids));
    });
    if (events.length === 0) return;
    if (this.waiting > MOST_WAITING)
      return this.fail(new Error('The destination is too slow.'), events.length);

    this.waiting += events.length;
    void this.inTurn(() => this.send(events))
      .catch((err) => this.fail(err, events.length))
      .finally(() => (this.waiting -= events.length));
  }

  async close(): Promise<void> {
    await Promise.race([this.inTurn(() => {}), delay(CLOSING_MS, null, { ref: false })]);
  }

  private async send(events: readonly object[]): Promise<void> {
    const { destination, log } = this;
    if (!destination) for (const ocsf of events) log.info({ ocsf }, 'Traffic');
    else if ('file' in destination)
      await appendFile(destination.file, linesOf(events).join(''), { mode: 0o640 });
    else await sendToSyslog(destination, linesOf(events));
    if (this.failed > 0)
      log.warn({ records: this.failed }, 'Traffic is exported again; these records were not');
    this.failed = 0;
  }

  private fail(err: unknown, records: number): undefined {
    if (this.failed === 0) this.log.error({ err }, 'Could not export traffic');
    this.failed += records;
  }
}

function selects(
  { project_id, resource_id, target_id, event }: Prisma.TrafficLogModel,
  { port, verdict }: Judged,
): boolean {
  // What monitor mode would drop is both: it passed, and no rule admitted it.
  if (event === (verdict === 'dropped' ? 'ACCEPT' : verdict === 'allowed' && 'DROP')) return false;
  if (!resource_id && !target_id) return port.project_id === project_id;
  return (
    (!resource_id || port.group_ids.includes(resource_id)) && (!target_id || port.id === target_id)
  );
}

function linesOf(events: readonly object[]): string[] {
  return events.map((event) => `${JSON.stringify(event)}\n`);
}

/** RFC 5424 over UDP, a datagram for each. */
async function sendToSyslog(
  { host, port }: { host: string; port: number },
  lines: string[],
): Promise<void> {
  const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4');
  const header = `<${SYSLOG_PRIORITY}>1 ${new Date().toISOString()} ${hostname()} portcullis - traffic - `;
  await new Promise<void>((resolve, reject) => {
    socket.on('error', reject).connect(port, host, (error?: Error) => {
      if (error) return reject(error);
      let left = lines.length;
      for (const line of lines) {
        socket.send(header + line.trimEnd(), (failure) =>
          failure ? reject(failure) : --left === 0 && resolve(),
        );
      }
    });
  }).finally(() => socket.close());
}
