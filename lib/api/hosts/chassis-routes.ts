import { z } from 'zod';

import { authorize } from '@/lib/model/access';
import { retireChassis } from '@/lib/resources/hosts/retire-chassis';
import { chassisOutput, listChassis } from '@/lib/views/chassis';

import type { Call, Route } from '../route';

const tag = 'Hosts';

export const chassisRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/chassis',
    tag,
    summary: "List OVN's chassis, and those that have left it and are still waited for",
    status: 200,
    reply: z.object({ chassis: z.array(chassisOutput) }),
    async handle({ runtime, actor }: Call): Promise<object> {
      await runtime.read(actor, async (read) => authorize(read, 'hosts:manage'));
      return { chassis: listChassis(runtime.enforcement) };
    },
  },
  {
    method: 'DELETE',
    path: '/api/v1/chassis/:name',
    tag,
    summary: 'Retire a chassis that has left OVN and runs no guest',
    status: 204,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.write(actor, (write) => retireChassis(write, param('name'))),
  },
];
