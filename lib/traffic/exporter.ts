import { createSocket } from 'node:dgram';
import { appendFile } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { hostname } from 'node:os';

import type { Logger } from 'pino';

import type { Db, Prisma } from '@/lib/db/database';
import { toOcsf } from '@/lib/formats/ocsf';
import type { TrafficDestination } from '@/lib/model/settings';

import type { Judged } from './attribute';

/** Facility local0, severity informational. */
const SYSLOG_PRIORITY = 134;

/** Gives the function that exports the records which Neutron's logs select. By default they go to the server's log. */
export function trafficExporter(
  db: Db,
  destination: TrafficDestination | undefined,
  log: Logger,
): (records: readonly Judged[]) => Promise<void> {
  let failed = 0;
  return async (records) => {
    let events: object[] = [];
    try {
      const logs = await db.trafficLog.findMany({ where: { enabled: true } });
      events = records.flatMap((record) => {
        const ids = logs.flatMap((each) => (selects(each, record) ? each.id : []));
        return ids.length > 0 ? toOcsf(record, ids) : [];
      });
      if (events.length === 0) return;
      if (!destination) for (const ocsf of events) log.info({ ocsf }, 'Traffic');
      else if ('file' in destination)
        await appendFile(destination.file, linesOf(events).join(''), { mode: 0o640 });
      else await sendToSyslog(destination, linesOf(events));
      if (failed > 0)
        log.warn({ records: failed }, 'Traffic is exported again; these records were not');
      failed = 0;
    } catch (err) {
      if (failed === 0) log.error({ err }, 'Could not export traffic');
      failed += events.length;
    }
  };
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
