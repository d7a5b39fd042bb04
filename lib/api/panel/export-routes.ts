import { z } from 'zod';

import { jsonSchemaOf, SCHEMA_FILES } from '@/lib/formats/manifest-schemas';
import { ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';
import { exportManifests } from '@/lib/transfer/export/manifests';
import { exportOperatorPolicies } from '@/lib/transfer/export/operator-policies';
import { exportSpreadsheet } from '@/lib/transfer/export/spreadsheet';

import { CSV, download } from '../download';
import type { Call, PublicCall, Route } from '../route';

const FORMATS = {
  yaml: { type: 'application/yaml; charset=utf-8', write: exportManifests },
  csv: { type: CSV, write: exportSpreadsheet },
};

const question = z.strictObject({ format: z.enum(['yaml', 'csv']).default('yaml') });

export const exportRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/export',
    tag: 'Import and export',
    summary: "Download the caller's project as manifests, or its rules as a spreadsheet",
    status: 200,
    query: { format: 'yaml (the default) or csv' },
    async handle({ runtime, actor, query }: Call): Promise<Response> {
      const { format } = validate(question, Object.fromEntries(query));
      const { type, write } = FORMATS[format];
      // A write that changes nothing, for its lock: no other may land between the export's reads.
      const content = await runtime.write(actor, async (read) => {
        await read.pin(actor.projectId);
        return write(read);
      });
      return download(`portcullis-export.${format}`, type, content);
    },
  },
  {
    method: 'GET',
    path: '/api/v1/export/operator-policies',
    tag: 'Import and export',
    summary: 'Download all operator policies as manifests',
    status: 200,
    async handle({ runtime, actor }: Call): Promise<Response> {
      const content = await runtime.read(actor, exportOperatorPolicies);
      return download('portcullis-operator-policies.yaml', FORMATS.yaml.type, content);
    },
  },
  {
    method: 'GET',
    path: '/api/v1/schemas/:file',
    tag: 'Manifests',
    summary: `Get a JSON Schema for editors: ${SCHEMA_FILES.join(', ')}`,
    status: 200,
    isPublic: true,
    handle({ param }: PublicCall): object {
      const schema = jsonSchemaOf(param('file'));
      if (schema) return schema;
      throw new ServiceError('HTTPNotFound', `The schemas are ${SCHEMA_FILES.join(', ')}.`);
    },
  },
];
