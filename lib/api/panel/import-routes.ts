import { TEMPLATE, TEMPLATE_NAME } from '@/lib/formats/import/template';
import { authorize } from '@/lib/model/access';
import { validate } from '@/lib/model/validate';
import type { OnProgress } from '@/lib/transfer/import/run';
import { importOptions, importOutput } from '@/lib/transfer/import/schema';

import { CSV, download } from '../download';
import { withProgress } from '../progress-stream';
import { readBytes } from '../read-json';
import type { Call, Route } from '../route';

const optionMeanings = Object.entries(importOptions.shape).map(([name, { description }]) => [
  name,
  description,
]);

export const importRoutes: Route[] = [
  {
    method: 'POST',
    path: '/api/v1/import',
    tag: 'Import and export',
    summary: "Import the file in the body into the caller's project, in one transaction",
    status: 200,
    isUpload: true,
    query: Object.fromEntries(optionMeanings),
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
    method: 'GET',
    path: '/api/v1/import/template',
    tag: 'Import and export',
    summary: 'Download a spreadsheet of rules to start from',
    status: 200,
    handle: () => download(TEMPLATE_NAME, CSV, TEMPLATE),
  },
];
