import { z } from 'zod';

import { mapNetwork, unmapNetwork } from '@/lib/resources/hosts/mappings';
import { getHost, listHosts } from '@/lib/resources/hosts/read';
import {
  enrolmentOutput,
  hostCreate,
  hostOutput,
  mappingInput,
} from '@/lib/resources/hosts/schema';
import {
  createHost,
  deleteHost,
  issueHostToken,
  revokeHostToken,
} from '@/lib/resources/hosts/write';
import { releaseTap } from '@/lib/runtime/release-tap';
import { agentOutput, withAgents } from '@/lib/views/hosts';

import type { Call, Route } from '../route';

const tag = 'Hosts';
const HOSTS = '/api/v1/hosts';
const HOST = `${HOSTS}/:host`;

const oneHost = z.object({ host: hostOutput });
const reported = hostOutput.extend({ agent: agentOutput });

export const hostRoutes: Route[] = [
  {
    method: 'GET',
    path: HOSTS,
    tag,
    summary: 'List the hosts, with what their agents report',
    status: 200,
    reply: z.object({ hosts: z.array(reported) }),
    handle: async ({ runtime, actor }: Call) => ({
      hosts: await withAgents(runtime, await runtime.read(actor, listHosts)),
    }),
  },
  {
    method: 'POST',
    path: HOSTS,
    tag,
    summary: "Add a host, and get its agent's token",
    status: 201,
    body: hostCreate,
    reply: enrolmentOutput,
    async handle({ runtime, actor, json }: Call): Promise<object> {
      const input = await json();
      return runtime.write(actor, (write) => createHost(write, input));
    },
  },
  {
    method: 'GET',
    path: HOST,
    tag,
    summary: 'Show a host, by its id or its name',
    status: 200,
    reply: z.object({ host: reported }),
    async handle({ runtime, actor, param }: Call): Promise<object> {
      const stored = await runtime.read(actor, (read) => getHost(read, param('host')));
      const [host] = await withAgents(runtime, [stored]);
      return { host };
    },
  },
  {
    method: 'DELETE',
    path: HOST,
    tag,
    summary: 'Delete a host that holds nothing',
    status: 204,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.write(actor, (write) => deleteHost(write, param('host'))),
  },
  {
    method: 'POST',
    path: `${HOST}/token`,
    tag,
    summary: "Replace the host's token",
    status: 201,
    reply: enrolmentOutput,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.write(actor, (write) => issueHostToken(write, param('host'))),
  },
  {
    method: 'DELETE',
    path: `${HOST}/token`,
    tag,
    summary: "Revoke the host's token, which ends its agent's stream",
    status: 204,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.write(actor, (write) => revokeHostToken(write, param('host'))),
  },
  {
    method: 'POST',
    path: `${HOST}/mappings`,
    tag,
    summary: 'Map a network to a bridge on the host',
    status: 200,
    body: mappingInput,
    reply: oneHost,
    async handle({ runtime, actor, param, json }: Call): Promise<object> {
      const input = await json();
      return {
        host: await runtime.write(actor, (write) => mapNetwork(write, param('host'), input)),
      };
    },
  },
  {
    method: 'DELETE',
    path: `${HOST}/mappings/:network_id`,
    tag,
    summary: 'Unmap a network that has no interface on the host',
    status: 204,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.write(actor, (write) => unmapNetwork(write, param('host'), param('network_id'))),
  },
  {
    method: 'DELETE',
    path: `${HOST}/shut-taps/:tap`,
    tag,
    summary: 'Release a TAP that is kept shut, which leaves it unguarded',
    status: 204,
    handle: ({ runtime, actor, param }: Call) =>
      releaseTap(runtime, actor, param('host'), param('tap')),
  },
];
