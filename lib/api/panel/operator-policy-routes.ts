import { z } from 'zod';

import { interfaceOutput } from '@/lib/model/schemas/interfaces';
import {
  operatorPolicyInput,
  operatorPolicyOutput,
  policyOrder,
} from '@/lib/model/schemas/operator-policies';
import { quarantineInput } from '@/lib/model/schemas/quarantine';
import { liftQuarantine, quarantineInterface } from '@/lib/resources/interfaces/quarantine';
import { getOperatorPolicy, listOperatorPolicies } from '@/lib/resources/operator-policies/read';
import {
  createOperatorPolicy,
  deleteOperatorPolicy,
  reorderOperatorPolicies,
  replaceOperatorPolicy,
} from '@/lib/resources/operator-policies/write';

import { withDryRun } from '../neutron/dry-run';
import { targetOf } from '../neutron/request';
import type { Call, Route } from '../route';

const tag = 'Operator policies';
const path = '/api/v1/operator-policies';
const quarantinePath = '/api/v1/interfaces/:id/quarantine';
const one = z.object({ operator_policy: operatorPolicyOutput });
const all = z.object({ operator_policies: z.array(operatorPolicyOutput) });

const routes: Route[] = [
  {
    method: 'GET',
    path,
    tag,
    summary:
      'List the policies that bind the project, the first to be tried first; for an operator, all',
    status: 200,
    reply: all,
    handle: async ({ runtime, actor }: Call) => ({
      operator_policies: await runtime.read(actor, listOperatorPolicies),
    }),
  },
  {
    method: 'POST',
    path,
    tag,
    summary: 'Create an operator policy',
    status: 201,
    body: operatorPolicyInput,
    reply: one,
    async handle({ runtime, actor, json }: Call): Promise<object> {
      const input = await json();
      return {
        operator_policy: await runtime.write(actor, (write) => createOperatorPolicy(write, input)),
      };
    },
  },
  {
    method: 'POST',
    path: `${path}/reorder`,
    tag,
    summary: 'Deal out the priorities that are in use in a new order',
    status: 200,
    body: policyOrder,
    reply: all,
    async handle({ runtime, actor, json }: Call): Promise<object> {
      const input = await json();
      return {
        operator_policies: await runtime.write(actor, (write) =>
          reorderOperatorPolicies(write, input),
        ),
      };
    },
  },
  {
    method: 'GET',
    path: `${path}/:id`,
    tag,
    summary: 'Show an operator policy',
    status: 200,
    reply: one,
    handle: async ({ runtime, actor, param }: Call) => ({
      operator_policy: await runtime.read(actor, (read) => getOperatorPolicy(read, param('id'))),
    }),
  },
  {
    method: 'PUT',
    path: `${path}/:id`,
    tag,
    summary: 'Replace an operator policy, with all its rules',
    status: 200,
    body: operatorPolicyInput,
    reply: one,
    async handle(call: Call): Promise<object> {
      const [target, input] = [targetOf(call), await call.json()];
      return {
        operator_policy: await call.runtime.write(call.actor, (write) =>
          replaceOperatorPolicy(write, target, input),
        ),
      };
    },
  },
  {
    method: 'DELETE',
    path: `${path}/:id`,
    tag,
    summary: 'Delete an operator policy',
    status: 204,
    handle: (call: Call) =>
      call.runtime.write(call.actor, (write) => deleteOperatorPolicy(write, targetOf(call))),
  },
  {
    method: 'PUT',
    path: quarantinePath,
    tag,
    summary: 'Stop all traffic of an interface, except from a forensic source',
    status: 200,
    body: quarantineInput,
    reply: z.object({ port: interfaceOutput }),
    async handle(call: Call): Promise<object> {
      const [target, input] = [targetOf(call), await call.json()];
      return {
        port: await call.runtime.write(call.actor, (write) =>
          quarantineInterface(write, target, input),
        ),
      };
    },
  },
  {
    method: 'DELETE',
    path: quarantinePath,
    tag,
    summary: 'Lift the quarantine of an interface',
    status: 204,
    async handle(call: Call): Promise<void> {
      await call.runtime.write(call.actor, (write) => liftQuarantine(write, targetOf(call)));
    },
  },
];

export const operatorPolicyRoutes: Route[] = routes.map(withDryRun);
