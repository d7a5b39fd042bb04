import { z } from 'zod';

import type { Route } from './route';

export const healthRoutes: Route[] = [
  {
    method: 'GET',
    path: '/healthz',
    tag: 'Server',
    summary: 'Answer while the process is serving',
    status: 200,
    reply: z.object({ status: z.literal('ok') }),
    isPublic: true,
    handle: () => ({ status: 'ok' }),
  },
];
