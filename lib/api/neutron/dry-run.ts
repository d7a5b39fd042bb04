import { z } from 'zod';

import { fieldError } from '@/lib/model/errors';
import { type Impact, impactOutput } from '@/lib/model/schemas/impact';
import { quoted } from '@/lib/policy/parsed';
import type { Runtime } from '@/lib/runtime';

import type { Route } from '../route';

export const dryRunReply = z.object({ impact: impactOutput });

export const DRY_RUN_QUERY = { dry_run: 'true to change nothing, and get 200 with the impact' };

/** Ends a handler at the point where it would have written. */
class Previewed extends Error {
  constructor(readonly impact: Impact) {
    super('The write was only previewed');
  }
}

/** Lets a write be tried: the same handler runs, with a store that previews in place of writing. */
export function withDryRun(route: Route): Route {
  if (route.method === 'GET' || route.isPublic) return route;
  return {
    ...route,
    query: { ...route.query, ...DRY_RUN_QUERY },
    async handle(call) {
      if (!isDryRun(call.query)) return route.handle(call);
      const write: Runtime['write'] = async (actor, work) => {
        throw new Previewed((await call.runtime.preview(actor, work)).impact);
      };
      try {
        return await route.handle({ ...call, runtime: { ...call.runtime, write } });
      } catch (error) {
        if (error instanceof Previewed) return Response.json({ impact: error.impact });
        throw error;
      }
    },
  };
}

/** Anything unclear is refused: read as false, it would carry out the write. */
export function isDryRun(query: URLSearchParams): boolean {
  const given = query.getAll('dry_run');
  if (given.every((value) => /^(false|0)$/i.test(value))) return false;
  if (given.every((value) => /^(true|1)$/i.test(value))) return true;
  throw fieldError(
    'HTTPBadRequest',
    'dry_run',
    `dry_run is true or false, not ${quoted(given.join())}.`,
  );
}
