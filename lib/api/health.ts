import { z } from 'zod';

import { digest } from '@/lib/auth/secrets';
import { ServiceError } from '@/lib/model/errors';

import type { PublicCall, Route } from './route';

const LOOPBACK = /^(127\.|::1$)/;

const common = { method: 'GET', tag: 'Server', status: 200, isPublic: true } as const;

export const healthRoutes: Route[] = [
  {
    ...common,
    path: '/healthz',
    summary:
      'Answer 200 while the process is serving, or 503 if its embedded database takes no changes',
    reply: z.object({ status: z.literal('ok') }),
    handle({ runtime }: PublicCall): Response {
      const status = runtime.readiness.health();
      return Response.json({ status }, { status: status === 'ok' ? 200 : 503 });
    },
  },
  {
    ...common,
    path: '/readyz',
    summary: 'Answer 200 while this server should be sent requests, and otherwise 503',
    reply: z.object({ status: z.literal('ready') }),
    async handle({ runtime }: PublicCall): Promise<Response> {
      const status = await runtime.readiness.check();
      return Response.json({ status }, { status: status === 'ready' ? 200 : 503 });
    },
  },
  {
    ...common,
    path: '/metrics',
    summary: "Give this server's metrics, for Prometheus. Needs the metrics token, if one is set",
    async handle(call: PublicCall): Promise<Response> {
      authorizeScrape(call);
      const { contentType, text } = await call.runtime.metrics.scrape();
      return new Response(text, { headers: { 'content-type': contentType } });
    },
  },
];

/** Metrics tell how busy other projects are, and where enforcement is behind. */
function authorizeScrape({ runtime, request: { headers }, clientAddress }: PublicCall): void {
  const { metricsToken, publicUrl } = runtime.settings;
  if (metricsToken) {
    const sent = headers.get('authorization')?.replace(/^Bearer /i, '') ?? '';
    // Timing a comparison of digests tells nothing of the token.
    if (digest(sent) === digest(metricsToken)) return;
    throw new ServiceError('Unauthorized', 'Send the metrics token as "Authorization: Bearer".');
  }
  // Through a proxy on this machine, the whole world comes from loopback.
  const mayBeProxied = publicUrl !== undefined || headers.has('x-forwarded-for');
  if (LOOPBACK.test(clientAddress) && !mayBeProxied) return;
  const message = 'From another machine or behind a proxy, metrics need PORTCULLIS_METRICS_TOKEN.';
  throw new ServiceError('PolicyNotAuthorized', message);
}
