import { z } from 'zod';

import {
  rackSwitchInput,
  rackSwitchOutput,
  wiringInput,
  wiringOutput,
} from '@/lib/model/schemas/binding';
import { removeRackSwitch, setRackSwitch } from '@/lib/resources/binding/rack-switches';
import { setWiring } from '@/lib/resources/binding/wiring';
import { bindingOutput, getBinding } from '@/lib/resources/interfaces/read-binding';
import { listMachines, machineOutput } from '@/lib/views/machines';

import type { Call, Route } from '../route';

const tag = 'Binding';
const RACK_SWITCH = '/api/v1/hosts/:host/rack-switch';

export const bindingRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/interfaces/:id/binding',
    tag,
    summary: "Show an interface's levels, who enforces what, and each candidate that was tried",
    status: 200,
    reply: z.object({ binding: bindingOutput }),
    handle: async ({ runtime, actor, param }: Call) => ({
      binding: await runtime.read(actor, (read) => getBinding(read, param('id'))),
    }),
  },
  {
    method: 'GET',
    path: '/api/v1/machines',
    tag,
    summary: 'List the chassis, hosts and rack switches, with their drivers and budgets',
    status: 200,
    reply: z.object({ machines: z.array(machineOutput) }),
    handle: async ({ runtime, actor }: Call) => ({ machines: await listMachines(runtime, actor) }),
  },
  {
    method: 'PUT',
    path: '/api/v1/machines/:name/wiring',
    tag,
    summary: "Declare a machine's SR-IOV NICs and its rack switch, in place of what was declared",
    status: 200,
    body: wiringInput,
    reply: z.object({ wiring: wiringOutput }),
    async handle({ runtime, actor, param, json }: Call): Promise<object> {
      const input = await json();
      const wiring = await runtime.write(actor, (write) => setWiring(write, param('name'), input));
      return { wiring };
    },
  },
  {
    method: 'PUT',
    path: RACK_SWITCH,
    tag,
    summary: 'Make a host a rack switch, or change its budget',
    status: 200,
    body: rackSwitchInput,
    reply: z.object({ rack_switch: rackSwitchOutput }),
    async handle({ runtime, actor, param, json }: Call): Promise<object> {
      const [host, input] = [param('host'), await json()];
      const rack_switch = await runtime.write(actor, (write) => setRackSwitch(write, host, input));
      return { rack_switch };
    },
  },
  {
    method: 'DELETE',
    path: RACK_SWITCH,
    tag,
    summary: 'Make a rack switch with no cables a plain host again',
    status: 204,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.write(actor, (write) => removeRackSwitch(write, param('host'))),
  },
];
