import { denialReason } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { byId } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import type { Log } from '@/lib/model/schemas/logs';
import { presentStandard } from '@/lib/model/schemas/standard';
import { quoted } from '@/lib/policy/parsed';

import { flagFilter, OWNER_FILTERS, textFilter } from '../common/filters';
import { type Listing, type ListQuery, listRows } from '../common/listing';

const filters = {
  ...OWNER_FILTERS,
  name: textFilter(),
  description: textFilter(),
  resource_type: textFilter(),
  resource_id: textFilter(),
  target_id: textFilter(),
  event: textFilter(),
  enabled: flagFilter(),
};

export const logListing: Listing = { filters, sortKeys: Object.keys(filters) };

/** As in Neutron, logs do not exist for anyone else. */
export function seesLogs({ actor }: Pick<Read, 'actor'>): boolean {
  return !denialReason(actor, 'logs:manage');
}

export async function getLog(read: Read, id: string): Promise<Log> {
  const row = seesLogs(read) && (await read.db.trafficLog.findFirst({ where: byId(id) }));
  if (row) return present(row);
  const code = seesLogs(read) ? 'LogResourceNotFound' : 'HTTPNotFound';
  throw new ServiceError(code, `Log ${quoted(id)} could not be found.`);
}

export async function listLogs(read: Read, query: ListQuery = {}): Promise<Log[]> {
  if (!seesLogs(read)) return [];
  const rows = await listRows(logListing, query, {
    scope: {},
    rows: (args) => read.db.trafficLog.findMany(args),
    ids: (args) => read.db.trafficLog.findMany(args),
  });
  return rows.map(present);
}

function present(row: Prisma.TrafficLogModel): Log {
  const { tags, ...standard } = presentStandard({ ...row, tags: [] });
  const { name, resource_type, resource_id, target_id, event, enabled } = row;
  return { ...standard, name, resource_type, resource_id, target_id, event, enabled };
}
