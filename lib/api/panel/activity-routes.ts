import { z } from 'zod';

import { getEntry, listActivity } from '@/lib/activity/read';
import { activityOutput, entryOutput } from '@/lib/activity/schema';
import { undoEntry } from '@/lib/activity/undo/undo';
import { withDryRun } from '@/lib/api/neutron/dry-run';
import type { Route } from '@/lib/api/route';

const entryReply = z.object({ entry: entryOutput });

export const activityRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/activity',
    tag: 'Activity',
    summary: 'List the writes that the caller may know of, newest first',
    status: 200,
    query: {
      object: "An id. A group's history includes its rules and shares, a network's its subnets",
      user: "A user's name or id",
      kind: 'Such as rule, port_group or interface',
      q: 'Words that one change must all hold',
      cursor: 'The next_cursor of the page before',
      limit: 'From 1 to 100; by default 25',
    },
    reply: activityOutput,
    handle: ({ runtime, actor, query }) =>
      runtime.read(actor, (read) => listActivity(read, Object.fromEntries(query))),
  },
  {
    method: 'GET',
    path: '/api/v1/activity/:id',
    tag: 'Activity',
    summary: 'Show one write, with each object before and after',
    status: 200,
    query: { offset: 'How many of its changes to skip' },
    reply: entryReply,
    handle: async ({ runtime, actor, param, query }) => ({
      entry: await runtime.read(actor, (read) =>
        getEntry(read, param('id'), Object.fromEntries(query)),
      ),
    }),
  },
  withDryRun({
    method: 'POST',
    path: '/api/v1/activity/:id/undo',
    tag: 'Activity',
    summary: 'Take a write back by a new one, and show the new one',
    status: 200,
    reply: entryReply,
    async handle({ runtime, actor, param }) {
      const undoes = param('id');
      await runtime.write(actor, (write) => undoEntry(write, undoes), { undoes });
      return runtime.read(actor, async (read) => {
        const { undone_by } = await getEntry(read, undoes);
        return { entry: await getEntry(read, undone_by ?? '') };
      });
    },
  }),
];
