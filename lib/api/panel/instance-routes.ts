import { z } from 'zod';

import { getInstance, getUserData } from '@/lib/resources/instances/read';
import { instanceChanges, instanceOutput } from '@/lib/resources/instances/schema';
import { updateInstance } from '@/lib/resources/instances/write';

import type { Call, Route } from '../route';

const tag = 'Instance data';
const path = '/api/v1/interfaces/:id/instance';
const reply = z.object({ instance: instanceOutput });

export const instanceRoutes: Route[] = [
  {
    method: 'GET',
    path,
    tag,
    summary: "Show what the metadata service tells an interface's guest, apart from its user data",
    status: 200,
    reply,
    handle: async ({ runtime, actor, param }: Call) => ({
      instance: await runtime.read(actor, (read) => getInstance(read, param('id'))),
    }),
  },
  {
    method: 'PATCH',
    path,
    tag,
    summary: 'Change instance data. What is left out stays, and null restores the default',
    status: 200,
    body: instanceChanges,
    reply,
    handle: async ({ runtime, actor, param, json }: Call): Promise<object> => {
      const input = await json();
      return {
        instance: await runtime.write(actor, (write) => updateInstance(write, param('id'), input)),
      };
    },
  },
  {
    method: 'GET',
    path: `${path}/user-data`,
    tag,
    summary: "Show the user data in base64, to members of the interface's project only",
    status: 200,
    reply: z.object({ user_data: z.string().nullable() }),
    handle: async ({ runtime, actor, param }: Call): Promise<Response> => {
      const user_data = await runtime.read(actor, (read) => getUserData(read, param('id')));
      return Response.json({ user_data }, { headers: { 'cache-control': 'no-store' } });
    },
  },
];
