import { z } from 'zod';

import {
  acceptInput,
  adoptInput,
  adoptionOutput,
  portOutput,
  releaseInput,
} from '@/lib/model/schemas/adoption';
import { interfaceOutput } from '@/lib/model/schemas/interfaces';
import { listAdoptions, listUnmanaged } from '@/lib/resources/adoption/read';
import { acceptPort, adoptPorts, releasePorts } from '@/lib/resources/adoption/write';

import { withDryRun } from '../neutron/dry-run';
import type { Call, Route } from '../route';

const tag = 'Adoption';
const ADOPTIONS = '/api/v1/adoptions';

const routes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/unmanaged-ports',
    tag,
    summary: 'List the switch ports and TAPs that Portcullis does not filter',
    status: 200,
    reply: z.object({
      ports: z.array(portOutput),
      unseen: z.array(z.string()).describe('Why some may be missing from the list'),
    }),
    async handle({ runtime, actor }: Call) {
      const ovn = await runtime.enforcement.foreignPorts();
      return runtime.read(actor, (read) => listUnmanaged(read, ovn));
    },
  },
  {
    method: 'GET',
    path: ADOPTIONS,
    tag,
    summary: 'List the adopted ports, and how each stands now',
    status: 200,
    reply: z.object({ adoptions: z.array(adoptionOutput) }),
    async handle({ runtime, actor }: Call) {
      const ovn = await runtime.enforcement.foreignPorts();
      return { adoptions: await runtime.read(actor, (read) => listAdoptions(read, ovn)) };
    },
  },
  {
    method: 'POST',
    path: ADOPTIONS,
    tag,
    summary: 'Adopt ports into a project, all or none',
    status: 201,
    body: adoptInput,
    reply: z.object({ interfaces: z.array(interfaceOutput) }),
    async handle({ runtime, actor, json }: Call) {
      const input = await json();
      const ovn = await runtime.enforcement.foreignPorts();
      // The service refuses a `confirm` of any other type.
      const token = z.object({ confirm: z.string() }).safeParse(input).data?.confirm;
      const review = token === undefined ? undefined : { token, confirmed: true };
      return {
        interfaces: await runtime.write(actor, (write) => adoptPorts(write, ovn, input), {
          review,
        }),
      };
    },
  },
  {
    method: 'POST',
    path: `${ADOPTIONS}/:interface_id/accept`,
    tag,
    summary: 'Accept an adopted port as its owner now has it',
    status: 200,
    body: acceptInput,
    reply: z.object({ interface: interfaceOutput }),
    async handle({ runtime, actor, param, json }: Call) {
      const [id, input] = [param('interface_id'), await json()];
      const ovn = await runtime.enforcement.foreignPorts();
      return {
        interface: await runtime.write(actor, (write) => acceptPort(write, ovn, id, input)),
      };
    },
  },
  {
    method: 'POST',
    path: `${ADOPTIONS}/release`,
    tag,
    summary: "Release adopted ports, which leaves them to their owners' rules",
    status: 204,
    body: releaseInput,
    async handle({ runtime, actor, json }: Call) {
      const input = await json();
      const ovn = await runtime.enforcement.foreignPorts();
      await runtime.write(actor, (write) => releasePorts(write, ovn, input));
    },
  },
];

export const adoptionRoutes: Route[] = routes.map(withDryRun);
