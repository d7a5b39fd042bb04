import { action, ANYONE, OPERATORS, page, PROJECT, route, SIGNED_IN } from '../table';
import type { World } from '../world';

const homeProject = ({ home }: World) => ({ project_id: home.projectId });
const QUOTA = { port: 4000 };

export const rows = [
  ['/', '/healthz', '/readyz', '/api/openapi.json'].map((path) => route(`GET ${path}`, ANYONE)),
  // No role counts here, only the address or the metrics token: see e2e/operating.
  route('GET /metrics', ANYONE),
  ['/v2.0', '/v2.0/extensions', '/api/v1/events'].map((path) => route(`GET ${path}`, SIGNED_IN)),
  route('GET /v2.0/extensions/:alias', SIGNED_IN, () => ({ alias: 'port-group' })),
  route('GET /api/v1/status', SIGNED_IN, ({ home }) => ({
    query: `subject=interface:${home.has.port.id}`,
  })),
  ['secret', '443', '10.0.0.0/8'].map((text) =>
    route('GET /api/v1/search', SIGNED_IN, () => ({ query: `q=${text}` })),
  ),
  route('GET /api/v1/resolve', PROJECT, ({ home }) => ({
    query: `kind=interface&reference=${home.has.port.id}`,
  })),
  page('/', SIGNED_IN),

  route('GET /v2.0/quotas', OPERATORS),
  ['', '/default', '/details'].map((part) =>
    route(`GET /v2.0/quotas/:project_id${part}`, PROJECT, homeProject),
  ),
  route('PUT /v2.0/quotas/:project_id', OPERATORS, ({ away }) => ({
    project_id: away.projectId,
    body: { quota: QUOTA },
  })),
  route('DELETE /v2.0/quotas/:project_id', OPERATORS, ({ away }) => ({
    project_id: away.projectId,
  })),
  action('updateQuotaAction', OPERATORS, ({ away }) => [away.projectId, QUOTA]),
  action('resetQuotaAction', OPERATORS, ({ away }) => [away.projectId]),
];
