import { z } from 'zod';

import { coverageCsv } from '@/lib/formats/coverage-csv';
import { notFound } from '@/lib/model/access';
import { uuid, validate } from '@/lib/model/validate';
import type { MapInput } from '@/lib/policy/coverage/captions';
import type { Direction } from '@/lib/policy/rule';
import { mapInputOf } from '@/lib/views/coverage';
import { groupMapInput } from '@/lib/views/group-rules';
import { policyMapInput, viewGuard } from '@/lib/views/guards';
import { loadInterfacePolicy, viewInterface } from '@/lib/views/interfaces';
import { viewSecurityGroup } from '@/lib/views/security-groups';

import { CSV, download } from '../download';
import type { Call, Route } from '../route';

const question = z.strictObject({
  kind: z.enum(['interface', 'security_group', 'port_security']),
  id: uuid,
  direction: z.enum(['ingress', 'egress']),
});

type Loader = (call: Call, id: string, direction: Direction) => Promise<MapInput>;

const LOADERS: Record<z.infer<typeof question>['kind'], Loader> = {
  interface: ({ runtime, actor }, id) =>
    runtime.read(actor, async (read) => {
      const row = await viewInterface(read, id);
      const { policy, subject } = await loadInterfacePolicy(read, row);
      return mapInputOf(policy, subject);
    }),
  security_group: ({ runtime, actor }, id) =>
    runtime.read(actor, async (read) =>
      groupMapInput(read, (await viewSecurityGroup(read, id)).id),
    ),
  async port_security({ runtime, actor }, id, direction) {
    await runtime.read(actor, (read) => viewGuard(read, id));
    const { object, shared } = (await runtime.enforcement.agents.sent([id])).get(id) ?? {};
    return object?.guard.kind === 'filter'
      ? policyMapInput({ ...object.guard, shared }, direction)
      : notFound('PortSecurity', id);
  },
};

export const coverageRoute: Route = {
  method: 'GET',
  path: '/api/v1/coverage',
  tag: 'Coverage',
  summary: 'Download a whole coverage map as CSV: a line for each range of each rule',
  status: 200,
  query: {
    kind: 'Required: interface, security_group, or for an operator port_security',
    id: 'Required',
    direction: 'Required: ingress or egress',
  },
  async handle(call: Call): Promise<Response> {
    const { kind, id, direction } = validate(question, Object.fromEntries(call.query));
    const input = await LOADERS[kind](call, id, direction);
    return download(`${direction}-coverage-${id}.csv`, CSV, coverageCsv(input, direction));
  },
};
