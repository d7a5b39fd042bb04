import { action, OPERATORS, OWNERS, page, PREVIEWS, PROJECT, route, SIGNED_IN } from '../table';
import type { Side, World } from '../world';

const group = ({ home }: World) => ({ id: home.has.security_group.id });
const log = { resource_type: 'security_group' };
const freshLog = async ({ admin }: World) => ({
  id: (await admin.ok('POST', '/v2.0/log/logs', { log })).log.id,
});

const additions = {
  port_groups: [],
  rules: [
    {
      direction: 'ingress',
      ethertype: 'IPv4',
      protocol: 'tcp',
      port_range_min: 80,
      port_range_max: 80,
      port_group_id: null,
      remote_ip_prefix: null,
      remote_group_id: null,
      remote_address_group_id: null,
    },
  ],
};

/** Each side has traffic from an address that only it may learn. */
export async function furnish(side: Side, { ledger }: World) {
  const port = await side.make('port');
  await ledger.query(
    `INSERT INTO conversations VALUES (gen_random_uuid(), $1, $2, 'single', 'ingress', 6, $3, 22, 22, 22, 'would_drop', true, 1, now(), now(), '{}')`,
    [side.projectId, port.id, port.fixed_ips[0].ip_address],
  );
}

export const rows = [
  ['GET /api/v1/traffic', 'GET /api/v1/traffic/map'].flatMap((name) => [
    route(name, SIGNED_IN),
    route(name, PROJECT, ({ home }) => ({ query: `interface_id=${home.has.port.id}` })),
    route(name, PROJECT, (world) => ({ query: `security_group_id=${group(world).id}` })),
  ]),
  route('GET /api/v1/traffic', SIGNED_IN, () => ({ query: 'format=csv' })),
  route('GET /api/v1/security-groups/:id/use', PROJECT, group),
  route('GET /api/v1/security-groups/:id/proposal', PROJECT, group),
  page('/traffic', SIGNED_IN),
  // To an outsider the interface does not exist, which the page says below its filters.
  page('/traffic', SIGNED_IN, ({ home }) => ({ query: `interface_id=${home.has.port.id}` })),
  page('/security-groups/[id]', PROJECT, (world) => ({ ...group(world), query: 'tab=proposal' })),
  action(
    'applyProposalAction',
    OWNERS,
    async ({ home }) => [{ id: (await home.make('security_group')).id }, additions],
    PREVIEWS,
  ),
  action('enforceMembersAction', OWNERS, (world) => [group(world).id], PREVIEWS),

  route('GET /v2.0/log/loggable-resources', SIGNED_IN),
  route('GET /v2.0/log/logs', SIGNED_IN),
  route('POST /v2.0/log/logs', OPERATORS, () => ({ body: { log } })),
  route('GET /v2.0/log/logs/:id', OPERATORS, freshLog),
  route('PUT /v2.0/log/logs/:id', OPERATORS, async (world) => ({
    ...(await freshLog(world)),
    body: { log: { enabled: false } },
  })),
  route('DELETE /v2.0/log/logs/:id', OPERATORS, freshLog),
  route('POST /api/v1/agent/traffic', [], undefined, { refusal: 'sent to sign in' }),
];
