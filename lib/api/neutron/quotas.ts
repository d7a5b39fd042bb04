import { z } from 'zod';

import {
  DEFAULT_QUOTA,
  getQuota,
  getQuotaDetails,
  listQuotas,
  quotaOutput,
  quotaUpdate,
  resetQuota,
  updateQuota,
} from '@/lib/resources/common/quotas';

import type { Call, Route } from '../route';
import { unwrap } from './request';

const tag = 'Quotas';
const path = '/v2.0/quotas/:project_id';
const reply = z.object({ quota: quotaOutput });
const usage = z.object({ limit: z.int(), used: z.int(), reserved: z.int() });

export const quotaRoutes: Route[] = [
  {
    method: 'GET',
    path: '/v2.0/quotas',
    tag,
    summary: 'List the projects whose limits have been set',
    status: 200,
    reply: z.object({
      quotas: z.array(
        z.object({ project_id: z.string(), tenant_id: z.string() }).catchall(z.int()),
      ),
    }),
    handle: async ({ runtime, actor }) => ({ quotas: await runtime.read(actor, listQuotas) }),
  },
  {
    method: 'GET',
    path,
    tag,
    summary: "Show a project's limits",
    status: 200,
    reply,
    handle: async ({ runtime, actor, param }) => ({
      quota: await runtime.read(actor, (read) => getQuota(read, param('project_id'))),
    }),
  },
  {
    method: 'GET',
    path: `${path}/default`,
    tag,
    summary: 'Show the default limits',
    status: 200,
    reply,
    async handle({ runtime, actor, param }: Call): Promise<object> {
      // The same callers may ask as for the project's own limits.
      await runtime.read(actor, (read) => getQuota(read, param('project_id')));
      return { quota: DEFAULT_QUOTA };
    },
  },
  {
    method: 'GET',
    path: `${path}/details`,
    tag,
    summary: 'Show limits and usage',
    status: 200,
    reply: z.object({ quota: z.record(z.string(), usage) }),
    handle: async ({ runtime, actor, param }) => ({
      quota: await runtime.read(actor, (read) => getQuotaDetails(read, param('project_id'))),
    }),
  },
  {
    method: 'PUT',
    path,
    tag,
    summary: 'Set limits; -1 is no limit',
    status: 200,
    body: z.object({ quota: quotaUpdate }),
    reply,
    async handle({ runtime, actor, param, json }: Call): Promise<object> {
      const input = unwrap(await json(), 'quota');
      const projectId = param('project_id');
      return { quota: await runtime.write(actor, (write) => updateQuota(write, projectId, input)) };
    },
  },
  {
    method: 'DELETE',
    path,
    tag,
    summary: 'Return to the default limits',
    status: 204,
    handle: ({ runtime, actor, param }) =>
      runtime.write(actor, (write) => resetQuota(write, param('project_id'))),
  },
];
