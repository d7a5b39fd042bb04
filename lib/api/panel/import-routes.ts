import type { z } from 'zod';

import { TEMPLATE, TEMPLATE_NAME } from '@/lib/formats/import/template';
import { authorize } from '@/lib/model/access';
import { validate } from '@/lib/model/validate';
import { policyImportOptions, policyImportOutput } from '@/lib/transfer/import/policy-schema';
import type { OnProgress } from '@/lib/transfer/import/run';
import { importOptions, importOutput } from '@/lib/transfer/import/schema';

import { CSV, download } from '../download';
import { withProgress } from '../progress-stream';
import { readBytes } from '../read-json';
import type { Call, Route } from '../route';

function meaningsOf({ shape }: z.ZodObject): Record<string, string> {
  return Object.fromEntries(
    Object.entries(shape).map(([name, { description }]) => [name, description]),
  );
}

export const importRoutes: Route[] = [
  {
    method: 'POST',
    path: '/api/v1/import',
    tag: 'Import and export',
    summary: "Import the file in the body into the caller's project, in one transaction",
    status: 200,
    isUpload: true,
    query: meaningsOf(importOptions),
    reply: importOutput,
    async handle(call: Call): Promise<object> {
      const { runtime, actor, request, query } = call;
      const { limits } = runtime.settings;
      await runtime.read(actor, async (read) => authorize(read, 'policy:write'));
      const options = validate(importOptions, Object.fromEntries(query));
      const content = await readBytes(request, limits.importBytes);
      return withProgress(call, (onProgress?: OnProgress) =>
        runtime.runJob('import', actor, { content, options }, onProgress),
      );
    },
  },
  {
    method: 'POST',
    path: '/api/v1/import/policy',
    tag: 'Import and export',
    summary: 'Import the spreadsheet in the body as an operator policy: every row, or none',
    status: 200,
    isUpload: true,
    query: meaningsOf(policyImportOptions),
    reply: policyImportOutput,
    async handle(call: Call): Promise<object> {
      const { runtime, actor, request, query } = call;
      await runtime.read(actor, async (read) => authorize(read, 'policies:manage'));
      const options = validate(policyImportOptions, Object.fromEntries(query));
      const content = await readBytes(request, runtime.settings.limits.importBytes);
      return withProgress(call, () => runtime.runJob('importPolicy', actor, { content, options }));
    },
  },
  {
    method: 'GET',
    path: '/api/v1/import/template',
    tag: 'Import and export',
    summary: 'Download a spreadsheet of rules to start from',
    status: 200,
    handle: () => download(TEMPLATE_NAME, CSV, TEMPLATE),
  },
];
