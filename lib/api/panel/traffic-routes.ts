import { z } from 'zod';
import { readProposal } from '@/lib/analysis/proposal/read';
import { CSV, download } from '@/lib/api/download';
import type { Call, Route } from '@/lib/api/route';
import { TRAFFIC_CSV_HEADER, trafficCsv } from '@/lib/formats/traffic-csv';
import { proposalOutput } from '@/lib/model/schemas/proposal';
import {
  conversationOutput,
  groupUseOutput,
  MOST_ROWS,
  trafficMapOutput,
  trafficOutput,
  trafficQuery,
} from '@/lib/model/schemas/traffic';
import { validate } from '@/lib/model/validate';
import type { Cursor } from '@/lib/traffic/cursor';
import { mapTraffic } from '@/lib/traffic/map';
import { listTraffic, loadTrafficPage, pageQuery, type TrafficPage } from '@/lib/traffic/pages';
import { proposalManifests } from '@/lib/transfer/export/proposal';
import { viewGroupUse } from '@/lib/views/group-use';
import { singleValues } from './single-values';

const tag = 'Traffic';

const FILTERS = {
  interface_id: 'Only this interface',
  security_group_id: 'Only the present members of this group',
  verdict: 'allowed, dropped or would_drop',
  direction: 'ingress or egress',
  protocol: 'A name or a number',
  port: 'A destination port, or a service name',
  remote_ip: 'An address or a prefix',
  since: 'A time, or an age such as 15m, 24h or 7d. By default, all 30 days',
};

const listQuery = pageQuery
  .extend({ format: z.enum(['json', 'csv']).default('json') })
  .refine(({ order, cursor, format }) => order === 'first_seen' || (!cursor && format === 'json'), {
    path: ['order'],
    message: 'must be first_seen with a cursor or as CSV, since last_seen moves between pages',
  });
const listOutput = trafficOutput.extend({
  traffic: z.array(conversationOutput).describe('The newest first, by the order asked for'),
  has_more: z.boolean().describe('More rows match than the limit let in'),
});
const mapQuery = trafficQuery.omit({ limit: true });
const proposalQuery = trafficQuery
  .pick({ since: true })
  .extend({ manifests: z.stringbool().default(false) });

export const trafficRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/traffic',
    tag,
    summary: "List the recorded connections of the project's interfaces; for an operator, of all",
    status: 200,
    query: {
      ...FILTERS,
      limit: `Up to ${MOST_ROWS}; 1000 by default`,
      order: 'first_seen (the default), or last_seen for one page of the most recently seen',
      cursor: 'The next_cursor of the page before',
      format: 'json (the default), or csv for every page as one file',
    },
    reply: listOutput,
    async handle({ runtime, actor, query }: Call): Promise<object> {
      const { format, ...asked } = validate(listQuery, singleValues(query));
      if (format === 'json') return runtime.read(actor, (read) => listTraffic(read, asked));

      const pageAt = (cursor?: Cursor): Promise<TrafficPage> =>
        runtime.read(actor, (read) => loadTrafficPage(read, { ...asked, cursor }));
      // Before the reply begins, so that a refusal has its own status.
      return download('traffic.csv', CSV, csvPages(await pageAt(asked.cursor), pageAt));
    },
  },
  {
    method: 'GET',
    path: '/api/v1/traffic/map',
    tag,
    summary: 'Say which groups talk to which',
    status: 200,
    query: FILTERS,
    reply: trafficMapOutput,
    handle({ runtime, actor, query }: Call): Promise<object> {
      const filters = validate(mapQuery, singleValues(query));
      return runtime.read(actor, (read) => mapTraffic(read, filters));
    },
  },
  {
    method: 'GET',
    path: '/api/v1/security-groups/:id/use',
    tag,
    summary: "Give each rule's connections and last use",
    status: 200,
    reply: groupUseOutput,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.read(actor, (read) => viewGroupUse(read, param('id'))),
  },
  {
    method: 'GET',
    path: '/api/v1/security-groups/:id/proposal',
    tag,
    summary: "Propose rules for what the group's members did in monitor mode",
    status: 200,
    query: {
      since: FILTERS.since,
      manifests: 'true to get the group with these rules as YAML too',
    },
    reply: proposalOutput.extend({ manifests: z.string().optional() }),
    async handle({ runtime, actor, query, param }: Call): Promise<object> {
      const { since, manifests } = validate(proposalQuery, singleValues(query));
      const proposal = await runtime.read(actor, (read) => readProposal(read, param('id'), since));
      if (!manifests) return proposal;
      return {
        ...proposal,
        manifests: await runtime.read(actor, (read) =>
          proposalManifests(read, param('id'), proposal),
        ),
      };
    },
  },
];

async function* csvPages(
  first: TrafficPage,
  pageAt: (cursor: Cursor) => Promise<TrafficPage>,
): AsyncGenerator<string> {
  yield TRAFFIC_CSV_HEADER;
  for (
    let page: TrafficPage | undefined = first;
    page;
    page = page.next && (await pageAt(page.next))
  ) {
    if (page.rows.length > 0) yield trafficCsv(page.rows);
  }
}
