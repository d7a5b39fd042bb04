import { z } from 'zod';

import type { Route } from '@/lib/api/route';
import { search, searchHit } from '@/lib/views/search';

export const searchRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/search',
    tag: 'Panel',
    summary: 'Find groups, interfaces and networks, a few of each kind',
    status: 200,
    query: {
      q: 'Part of a name or description; a tag or an id; a port, a service name, an address or a prefix',
    },
    reply: z.object({ results: z.array(searchHit) }),
    handle: async ({ runtime, actor, query }) => ({
      results: await runtime.read(actor, (read) => search(read, query.get('q') ?? '')),
    }),
  },
];
