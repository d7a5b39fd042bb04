import type { Prisma } from '@/lib/db/database';
import { authorize, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { isServiceError } from '@/lib/model/errors';
import type { Traffic, TrafficMap } from '@/lib/model/schemas/traffic';
import { filterText, firstParam, PAGE_SIZE, type SearchParams } from '@/lib/model/table-query';
import { validate } from '@/lib/model/validate';
import { nameOf } from '@/lib/policy/name-of';
import { mapTraffic } from '@/lib/traffic/map';
import { listTraffic, pageQuery } from '@/lib/traffic/pages';

const FIELDS = [
  'verdict',
  'security_group_id',
  'interface_id',
  'port',
  'remote_ip',
  'since',
] as const;
const CHOICES_OFFERED = 500;
const DEFAULT_SINCE = '24h';

/** The filters as they stand in the page's address. */
export type TrafficForm = Record<(typeof FIELDS)[number], string>;

export interface TrafficView {
  form: TrafficForm;
  choices: Record<'groups' | 'interfaces', { value: string; label: string }[]>;
  /** The same filters, for the API. */
  query: Record<string, string>;
  isNewest: boolean;
  found: (Traffic & { map: TrafficMap; now: number }) | { problem: string };
}

export async function viewTraffic(read: Read, params: SearchParams): Promise<TrafficView> {
  authorize(read, 'policy:read');
  const form = Object.fromEntries(
    FIELDS.map((name) => [name, filterText(firstParam(params, name) ?? '')]),
  ) as TrafficForm;
  const query = Object.fromEntries(
    Object.entries({ ...form, since: form.since || DEFAULT_SINCE }).filter(([, value]) => value),
  );
  const cursor = firstParam(params, 'page');
  const view = { form, query, isNewest: !cursor, choices: await loadChoices(read) };

  try {
    const asked = validate(pageQuery, { ...query, cursor, order: 'last_seen', limit: PAGE_SIZE });
    const now = Date.now();
    const map = await mapTraffic(read, asked);
    const list = await listTraffic(read, asked, { isPaged: true });
    return { ...view, found: { ...list, map, now } };
  } catch (error) {
    if (!isServiceError(error) || !error.details.fields) throw error;
    return { ...view, found: { problem: error.message } };
  }
}

async function loadChoices({ db, actor }: Read): Promise<TrafficView['choices']> {
  const window = {
    select: { id: true, name: true, project_id: true, project: { select: { name: true } } },
    orderBy: [{ project_id: 'asc' as const }, { name: 'asc' as const }],
    take: CHOICES_OFFERED,
  } satisfies Prisma.InterfaceFindManyArgs;
  const choice = (row: {
    id: string;
    name: string;
    project_id: string;
    project: { name: string };
  }) => ({
    value: row.id,
    label: (row.project_id === actor.projectId ? '' : `${row.project.name}/`) + nameOf(row),
  });
  return {
    groups: (await db.securityGroup.findMany({ where: visibleTo(actor), ...window })).map(choice),
    interfaces: (await db.interface.findMany({ where: ownedBy(actor), ...window })).map(choice),
  };
}
