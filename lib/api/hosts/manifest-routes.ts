import { z } from 'zod';

import { appliedOutput, applyInput, differenceOutput } from '@/lib/model/schemas/manifests';
import { getPortSecurity, listPortSecurities } from '@/lib/resources/port-security/read';
import { deletePortSecurities } from '@/lib/resources/port-security/write';
import { deleteNamedPolicies } from '@/lib/transfer/operator-policies/named';
import { hostStatusOutput, withHostStatus } from '@/lib/views/port-security';

import { withRoomForBlockList } from '../block-list-room';
import { withDryRun } from '../neutron/dry-run';
import { statusOutput } from '../panel/status-routes';
import type { Call, Route } from '../route';

const SETTLE_MS = 2000;

const tag = 'Manifests';
const OBJECTS = '/api/v1/hosts/:host/port-security';

const manifest = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string() }),
  spec: z.looseObject({ tap: z.string(), bridge: z.string() }),
  status: hostStatusOutput,
});

export const manifestRoutes: Route[] = [
  withRoomForBlockList({
    method: 'POST',
    path: '/api/v1/apply',
    tag,
    summary: 'Apply every document of some manifest files, or none',
    status: 200,
    body: applyInput,
    reply: z.object({
      applied: z.array(appliedOutput.extend({ status: statusOutput.optional() })),
      warnings: z
        .array(z.string())
        .describe('The warning guardrails that it broke, and objects that have no effect'),
    }),
    async handle({ runtime, actor, json }: Call): Promise<object | undefined> {
      const { applied, warnings } = await runtime.runJob('apply', actor, await json());
      const settling = applied.map(async (each) => ({
        ...each,
        status: each.subject && (await runtime.enforcement.settle(each.subject, SETTLE_MS)),
      }));
      const idle = applied.flatMap(({ warning }) => warning ?? []);
      return { applied: await Promise.all(settling), warnings: [...warnings, ...idle] };
    },
  }),
  withRoomForBlockList({
    method: 'POST',
    path: '/api/v1/diff',
    tag,
    summary: 'Say what an apply would change, open and close. It changes nothing',
    status: 200,
    body: applyInput,
    reply: differenceOutput,
    handle: async ({ runtime, actor, json }: Call) => runtime.runJob('diff', actor, await json()),
  }),
  withDryRun({
    method: 'DELETE',
    path: '/api/v1/operator-policies',
    tag,
    summary: 'Delete all the named operator policies, or none',
    status: 204,
    query: { name: 'A policy to delete; may be repeated' },
    handle: ({ runtime, actor, query }: Call) =>
      runtime.write(actor, (write) => deleteNamedPolicies(write, query.getAll('name'))),
  }),
  {
    method: 'GET',
    path: OBJECTS,
    tag,
    summary: "List a host's PortSecurity manifests, with their status",
    status: 200,
    reply: z.object({ items: z.array(manifest) }),
    async handle({ runtime, actor, param }: Call): Promise<object | undefined> {
      const objects = await runtime.read(actor, (read) => listPortSecurities(read, param('host')));
      return { items: await withHostStatus(runtime, objects) };
    },
  },
  {
    method: 'GET',
    path: `${OBJECTS}/:name`,
    tag,
    summary: 'Show a PortSecurity manifest, with its cookie, flow count and TAP',
    status: 200,
    reply: manifest,
    async handle({ runtime, actor, param }: Call): Promise<object | undefined> {
      const object = await runtime.read(actor, (read) =>
        getPortSecurity(read, param('host'), param('name')),
      );
      return (await withHostStatus(runtime, [object]))[0];
    },
  },
  {
    method: 'DELETE',
    path: OBJECTS,
    tag,
    summary:
      "Delete all the named manifests, or none. The host's agent.removals lists those still in its switch",
    status: 204,
    query: { name: 'An object to delete; may be repeated' },
    async handle({ runtime, actor, param, query }: Call): Promise<void> {
      const ids = await runtime.write(actor, (write) =>
        deletePortSecurities(write, param('host'), query.getAll('name')),
      );
      await Promise.all(
        ids.map((id) => runtime.enforcement.settle({ kind: 'port_security', id }, SETTLE_MS)),
      );
    },
  },
];
