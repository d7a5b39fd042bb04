import { z } from 'zod';

import { balancerForm } from '@/lib/balancers/form';
import type { Write } from '@/lib/model/context';
import { impactOutput } from '@/lib/model/schemas/impact';
import { flag, validate } from '@/lib/model/validate';
import { deleteBalancer, saveBalancer } from '@/lib/resources/clusters/forms';
import { getPortUse, listNeededPorts, neededPort, portUse } from '@/lib/resources/clusters/ports';
import { getCluster, listBalancers, listClusters } from '@/lib/resources/clusters/read';
import {
  applyInput,
  applyReport,
  balancerOutput,
  clusterCreate,
  clusterOutput,
  clusterUpdate,
} from '@/lib/resources/clusters/schema';
import { createCluster, deleteCluster, updateCluster } from '@/lib/resources/clusters/write';

import { targetOf, unwrap } from '../neutron/request';
import { singleValues } from '../panel/single-values';
import type { Call, Route } from '../route';

const tag = 'Load balancers';
const CLUSTERS = '/api/v1/clusters';
/** A cluster's name does as well as its id. */
const CLUSTER = `${CLUSTERS}/:id`;

const DRY_RUN = { dry_run: 'true to change nothing, and get 200 with the impact added' };
const switches = z.strictObject({ dry_run: flag.optional(), cascade: flag.optional() });
const impact = impactOutput.optional().describe('Only with dry_run');
const clusterReply = z.object({ cluster: clusterOutput, impact });
const balancerReply = z.object({ balancer: balancerOutput, impact });

export const clusterRoutes: Route[] = [
  {
    method: 'GET',
    path: CLUSTERS,
    tag,
    summary: 'List clusters',
    status: 200,
    reply: z.object({ clusters: z.array(clusterOutput) }),
    handle: async ({ runtime, actor }: Call) => ({
      clusters: await runtime.read(actor, listClusters),
    }),
  },
  {
    method: 'POST',
    path: CLUSTERS,
    tag,
    summary: 'Create a cluster: a network and its nodes',
    status: 201,
    body: z.object({ cluster: clusterCreate }),
    reply: z.object({ cluster: clusterOutput }),
    async handle({ runtime, actor, json }: Call): Promise<object> {
      const input = unwrap(await json(), 'cluster');
      return { cluster: await runtime.write(actor, (write) => createCluster(write, input)) };
    },
  },
  {
    method: 'GET',
    path: CLUSTER,
    tag,
    summary: 'Show a cluster, by id or by name',
    status: 200,
    reply: z.object({ cluster: clusterOutput }),
    handle: ({ runtime, actor, param }: Call) =>
      runtime.read(actor, async (read) => ({ cluster: await getCluster(read, param('id')) })),
  },
  {
    method: 'PUT',
    path: CLUSTER,
    tag,
    summary: "Change a cluster's nodes or flags, and move its rules to match",
    status: 200,
    query: DRY_RUN,
    body: z.object({ cluster: clusterUpdate }),
    reply: clusterReply,
    async handle(call: Call): Promise<object> {
      const input = unwrap(await call.json(), 'cluster');
      return writeOrTry(call, async (write) => ({
        cluster: await updateCluster(write, targetOf(call), input),
      }));
    },
  },
  {
    method: 'DELETE',
    path: CLUSTER,
    tag,
    summary: 'Delete a cluster',
    status: 204,
    query: { ...DRY_RUN, cascade: 'true to delete its load balancers too' },
    handle: (call: Call) =>
      writeOrTry(call, (write) =>
        deleteCluster(write, targetOf(call), switchesOf(call).cascade ?? false),
      ),
  },
  {
    method: 'POST',
    path: `${CLUSTER}/apply`,
    tag,
    summary: 'Apply Kubernetes manifests: all that they say, or nothing',
    status: 200,
    query: DRY_RUN,
    body: applyInput,
    reply: applyReport.extend({ impact }),
    async handle(call: Call): Promise<object> {
      const input = await call.json();
      const [target, isPreview] = [targetOf(call), switchesOf(call).dry_run ?? false];
      return call.runtime.runJob('applyToCluster', call.actor, { target, input, isPreview });
    },
  },
  {
    method: 'GET',
    path: `${CLUSTER}/ports`,
    tag,
    summary: 'Set the backend ports that are needed, and by whom, against those that are open',
    status: 200,
    reply: portUse.extend({ ports: z.array(neededPort) }),
    handle: ({ runtime, actor, param }: Call) =>
      runtime.read(actor, async (read) => ({
        ...(await getPortUse(read, param('id'))),
        ports: await listNeededPorts(read, param('id')),
      })),
  },
  {
    method: 'GET',
    path: `${CLUSTER}/balancers`,
    tag,
    summary: "List a cluster's load balancers",
    status: 200,
    reply: z.object({ balancers: z.array(balancerOutput) }),
    handle: ({ runtime, actor, param }: Call) =>
      runtime.read(actor, async (read) => ({ balancers: await listBalancers(read, param('id')) })),
  },
  {
    method: 'POST',
    path: `${CLUSTER}/balancers`,
    tag,
    summary: 'Add a load balancer without a manifest',
    status: 201,
    query: DRY_RUN,
    body: z.object({ balancer: balancerForm }),
    reply: balancerReply,
    handle: (call: Call) => saveForm(call),
  },
  {
    method: 'PUT',
    path: `${CLUSTER}/balancers/:balancer`,
    tag,
    summary: 'Replace a load balancer that was added without a manifest',
    status: 200,
    query: DRY_RUN,
    body: z.object({ balancer: balancerForm }),
    reply: balancerReply,
    handle: (call: Call) => saveForm(call, call.param('balancer')),
  },
  {
    method: 'DELETE',
    path: `${CLUSTER}/balancers/:balancer`,
    tag,
    summary: 'Delete a load balancer, and the manifests that describe it',
    status: 204,
    query: DRY_RUN,
    handle: (call: Call) =>
      writeOrTry(call, (write) => deleteBalancer(write, targetOf(call), call.param('balancer'))),
  },
];

async function saveForm(call: Call, id?: string): Promise<object> {
  const input = unwrap(await call.json(), 'balancer');
  return writeOrTry(call, async (write) => ({
    balancer: await saveBalancer(write, targetOf(call), input, id),
  }));
}

function switchesOf({ query }: Call): z.output<typeof switches> {
  return validate(switches, singleValues(query));
}

/** Unlike one under /v2.0, a dry run here also gives the usual reply, which says what would change. */
async function writeOrTry(
  call: Call,
  work: (write: Write) => Promise<object | void>,
): Promise<object> {
  const { runtime, actor } = call;
  if (!switchesOf(call).dry_run) return (await runtime.write(actor, work)) ?? {};
  let reply: object = {};
  const { impact } = await runtime.preview(actor, async (write) => {
    reply = (await work(write)) ?? {};
  });
  return Response.json({ ...reply, impact });
}
