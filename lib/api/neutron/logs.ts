import { z } from 'zod';

import { logCreate, LOGGABLE_TYPE, logOutput, logUpdate } from '@/lib/model/schemas/logs';
import { getLog, listLogs, logListing, seesLogs } from '@/lib/resources/logs/read';
import { createLog, deleteLog, updateLog } from '@/lib/resources/logs/write';

import type { Call, Route } from '../route';
import { resourceRoutes } from './resource';

export const logRoutes: Route[] = [
  ...resourceRoutes({
    name: 'log',
    plural: 'logs',
    path: 'log/logs',
    title: 'Traffic logs',
    schemas: { create: logCreate, update: logUpdate, output: logOutput },
    listing: logListing,
    list: listLogs,
    get: getLog,
    create: createLog,
    update: updateLog,
    remove: deleteLog,
  }),
  {
    method: 'GET',
    path: '/v2.0/log/loggable-resources',
    tag: 'Traffic logs',
    summary: 'List what a log can select',
    status: 200,
    reply: z.object({ loggable_resources: z.array(z.object({ type: z.string() })) }),
    handle: (call: Call) => ({
      loggable_resources: seesLogs(call) ? [{ type: LOGGABLE_TYPE }] : [],
    }),
  },
];
