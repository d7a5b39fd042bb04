import { z } from 'zod';

import { fieldError, ServiceError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';
import { listMachines } from '@/lib/views/machines';

import type { Call, Route } from '../route';
import { pickFields } from './reply';

/** Neutron's names, where it has the driver. */
const KINDS: Record<string, { agent_type: string; binary: string }> = {
  ovn: { agent_type: 'OVN Controller agent', binary: 'ovn-controller' },
  openvswitch: { agent_type: 'Open vSwitch agent', binary: 'portcullis' },
  sriovnicswitch: { agent_type: 'NIC Switch agent', binary: 'portcullis' },
  tor: { agent_type: 'Rack switch agent', binary: 'portcullis' },
};

const FILTERS = ['id', 'agent_type', 'binary', 'host', 'alive', 'admin_state_up'] as const;

const agent = z.object({
  id: z.string(),
  agent_type: z.string(),
  binary: z.string(),
  host: z.string(),
  alive: z.boolean(),
  admin_state_up: z.boolean(),
  heartbeat_timestamp: z.string().nullable(),
  topic: z.string(),
  description: z.string().nullable(),
  availability_zone: z.string().nullable(),
  configurations: z.record(z.string(), z.unknown()),
});

type Agent = z.infer<typeof agent>;

const common = { method: 'GET', tag: 'Agents', status: 200 } as const;

export const neutronAgentRoutes: Route[] = [
  {
    ...common,
    path: '/v2.0/agents',
    summary: 'List each driver on each host, and whether it is alive',
    query: { ...Object.fromEntries(FILTERS.map((key) => [key, 'A filter'])), fields: 'To show' },
    reply: z.object({ agents: z.array(agent) }),
    async handle(call: Call): Promise<object> {
      const agents = await listAgents(call);
      const query = call.query;
      const unknown = [...query.keys()].find((key) => ![...FILTERS, 'fields'].includes(key));
      if (unknown !== undefined) {
        throw fieldError('HTTPBadRequest', unknown, `Agents have no filter ${quoted(unknown)}.`);
      }
      const matches = (each: Agent, key: (typeof FILTERS)[number]): boolean =>
        !query.has(key) ||
        query.getAll(key).some((value) => value.toLowerCase() === `${each[key]}`.toLowerCase());
      const found = agents.filter((each) => FILTERS.every((key) => matches(each, key)));
      return { agents: found.map((each) => pickFields(each, query)) };
    },
  },
  {
    ...common,
    path: '/v2.0/agents/:id',
    summary: 'Show',
    reply: z.object({ agent }),
    async handle(call: Call): Promise<object> {
      const id = call.param('id');
      const found = (await listAgents(call)).find((each) => each.id === id);
      if (found) return { agent: found };
      throw new ServiceError('AgentNotFound', `Agent ${quoted(id)} could not be found.`);
    },
  },
];

async function listAgents({ runtime, actor }: Call): Promise<Agent[]> {
  return (await listMachines(runtime, actor)).flatMap(({ name, drivers, rack_switch }) =>
    drivers.map(({ driver, id, alive, seen_at, physnets }) => ({
      id,
      ...(KINDS[driver] ?? { agent_type: driver, binary: driver }),
      host: name,
      alive,
      admin_state_up: true,
      heartbeat_timestamp: seen_at,
      topic: 'N/A',
      description: null,
      availability_zone: null,
      configurations: { driver, physical_networks: physnets, ...(driver === 'tor' && rack_switch) },
    })),
  );
}
