import { prefilledForm } from '@/lib/policy/rule-form/prefill';

import type { Json } from '../../support/client';
import { action, OWNERS, page, PREVIEWS, PROJECT, route, SIGNED_IN } from '../table';
import type { World } from '../world';

async function unusedPortGroup({ home }: World) {
  const { id } = await home.make('port_group');
  const { findings } = await home.member.ok('GET', '/api/v1/findings?kind=unused_group');
  return findings.find((finding: Json) => finding.subject.id === id).id;
}

const cell = ({ home }: World) => ({ query: `from=internet&to=${home.shares.security_group.id}` });

export const rows = [
  route('GET /api/v1/findings', SIGNED_IN),
  route('GET /api/v1/findings', SIGNED_IN, ({ home }) => ({
    query: `project_id=${home.projectId}`,
  })),
  route('GET /api/v1/findings', SIGNED_IN, ({ home }) => ({
    query: `security_group_id=${home.has.security_group.id}`,
  })),
  route('POST /api/v1/findings/:id/fix', OWNERS, async (world) => ({
    id: await unusedPortGroup(world),
  })),
  action(
    'applyFixAction',
    OWNERS,
    async (world) => [await unusedPortGroup(world), false],
    PREVIEWS,
  ),
  page('/findings', SIGNED_IN),

  route('GET /api/v1/coverage', PROJECT, ({ home }) => ({
    query: `kind=interface&id=${home.has.port.id}&direction=ingress`,
  })),
  route('GET /api/v1/coverage', PROJECT, ({ home }) => ({
    query: `kind=security_group&id=${home.has.security_group.id}&direction=egress`,
  })),

  route('GET /api/v1/overrides', PROJECT, ({ home }) => ({
    query: `security_group_id=${home.has.security_group.id}&form=${encodeURIComponent(JSON.stringify(prefilledForm('')))}`,
  })),

  route('GET /api/v1/who-can-reach', SIGNED_IN, () => ({ query: 'ports=all' })),
  page('/search', SIGNED_IN, undefined, ['ports=all', 'ports=all&by=interface']),

  route('GET /api/v1/reachability', SIGNED_IN),
  page('/reachability', SIGNED_IN, cell),
];
