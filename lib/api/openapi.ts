import { STATUS_CODES } from 'node:http';

import { z } from 'zod';

import { version } from '@/package.json';

import { dryRunReply } from './neutron/dry-run';
import type { Route } from './route';

const neutronError = z.object({
  NeutronError: z.object({
    type: z.string().describe('A stable name, such as PortGroupInUse'),
    message: z.string(),
    detail: z.string(),
    fields: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
    blockers: z.array(z.object({ kind: z.string(), id: z.string(), name: z.string() })).optional(),
  }),
});

const keystoneError = z.object({
  error: z.object({ code: z.int(), title: z.string(), message: z.string() }),
});

/** Built from the route table, whose schemas are the ones that the services validate with. */
export function describeApi(routes: readonly Route[], origin: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: describeRoute(route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Portcullis', version },
    servers: [{ url: origin }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'apiKey', in: 'header', name: 'X-Auth-Token' } },
      schemas: { DryRun: jsonSchema(dryRunReply, 'output') },
      responses: {
        NeutronError: { description: 'Refused', content: json(jsonSchema(neutronError, 'output')) },
        KeystoneError: {
          description: 'Refused',
          content: json(jsonSchema(keystoneError, 'output')),
        },
      },
    },
  };
}

function describeRoute(route: Route): object {
  const schema = { type: 'string' };
  const inPath = [...route.path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema,
  }));
  const inQuery = Object.entries(route.query ?? {}).map(([name, description]) => ({
    name,
    in: 'query',
    description,
    schema,
  }));
  const error = route.path.startsWith('/v3') ? 'KeystoneError' : 'NeutronError';
  return {
    operationId: `${route.method} ${route.path}`.toLowerCase().replace(/[^a-z\d]+/g, '_'),
    tags: [route.tag],
    summary: route.summary,
    security: route.isPublic ? [] : undefined,
    parameters: [...inPath, ...inQuery],
    requestBody: requestBodyOf(route),
    responses: {
      ...successesOf(route),
      default: { $ref: `#/components/responses/${error}` },
    },
  };
}

function requestBodyOf({ body, isUpload }: Route): object | undefined {
  if (isUpload) return { required: true, content: { 'application/octet-stream': {} } };
  return body && { required: true, content: json(jsonSchema(body, 'input')) };
}

function successesOf({ path, status, reply, query }: Route): object {
  const usual = reply && jsonSchema(reply, 'output');
  const successes = {
    [status]: { description: STATUS_CODES[status], content: usual && json(usual) },
  };
  if (!path.startsWith('/v2.0') || !query?.dry_run) return successes;

  const impact = { $ref: '#/components/schemas/DryRun' };
  const dryRun =
    status === 200 && usual
      ? { description: 'OK; with dry_run, the impact', content: json({ anyOf: [usual, impact] }) }
      : { description: 'With dry_run, the impact', content: json(impact) };
  return { ...successes, 200: dryRun };
}

function json(schema: object): object {
  return { 'application/json': { schema } };
}

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): object {
  const { $schema, ...described } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return described;
}
