import { z } from 'zod';

import { denialReason } from '@/lib/auth/permissions';
import { INTEGRATION_BRIDGE } from '@/lib/binding/mechanisms/ovn';
import { describeSegment, type Level } from '@/lib/binding/model';
import type { Attempt } from '@/lib/binding/search';
import { enforcersOf, unmet } from '@/lib/binding/validate';
import type { Read } from '@/lib/model/context';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';

import { judgeBindings } from '../binding/revalidate';
import { agentPlacements, backendOf } from '../common/placement';
import { getInterface } from './read';

const attemptOutput = z.object({
  drivers: z.array(z.string()).describe('From the top down'),
  outcome: z.enum(['declined', 'rejected', 'bound']),
  extension: z.string().nullable().describe('The one that a rejected candidate failed'),
  objections: z.array(
    z.object({ driver: z.string(), reason: z.string(), remedy: z.string().optional() }),
  ),
});

export const bindingOutput = z.object({
  state: z.enum(['unbound', 'bound', 'failed']),
  vnic_type: z.string(),
  levels: z.array(z.object({ driver: z.string(), segment: z.string().optional() })),
  extensions: z.array(
    z.object({ alias: z.string(), mode: z.string(), enforcers: z.array(z.string()) }),
  ),
  attempts: z.array(attemptOutput).describe('As they went when it was last bound'),
  placement: z
    .object({
      host: z.string(),
      vif_type: z.string().nullable(),
      bridge: z.string().nullable().describe('Where its port is to be plugged in'),
      rack_switch: z.string().nullable().describe("Given when that bridge is the switch's"),
      vlan: z.int().nullable(),
      entries: z.int(),
    })
    .optional()
    .describe('Shown to operators only, as are segments and declined attempts'),
});

export type BindingReport = z.infer<typeof bindingOutput>;

export async function getBinding(read: Read, interfaceId: string): Promise<BindingReport> {
  const { db, actor } = read;
  const { id } = await getInterface(read, interfaceId);
  const row = await db.interface.findUniqueOrThrow({ where: { id }, include: { binding: true } });
  const { binding, vnic_type } = row;
  const seesHosts = !denialReason(actor, 'hosts:manage');
  const levels = (binding?.levels ?? []) as unknown as Level[];
  const [judged] = binding ? await judgeBindings(db, { interface_id: id }) : [];

  const report: BindingReport = {
    state: !binding ? 'unbound' : binding.vif_type === BINDING_FAILED ? 'failed' : 'bound',
    vnic_type,
    levels: levels.map(({ driver, segment }) => ({
      driver,
      segment: seesHosts ? describeSegment(segment) : undefined,
    })),
    extensions: (judged?.verdicts ?? []).map((verdict) => ({
      alias: verdict.extension,
      mode: verdict.mode,
      enforcers: enforcersOf(verdict),
    })),
    attempts: ((binding?.trace ?? []) as unknown as Attempt[])
      .filter(({ kind }) => seesHosts || kind === 'candidate')
      .map(presentAttempt),
  };
  if (!seesHosts) return report;

  const agent = report.state === 'bound' ? (await agentPlacements(db, [row])).get(id) : undefined;
  const segment = levels.at(-1)?.segment;
  const placement = {
    host: row.host_name,
    vif_type: binding?.vif_type ?? null,
    bridge: backendOf(row) === 'ovn' ? INTEGRATION_BRIDGE : (agent?.bridge ?? null),
    rack_switch: agent?.isRackSwitch ? agent.hostName : null,
    vlan: segment?.type === 'vlan' ? segment.id : null,
    entries: binding?.entries ?? 0,
  };
  return { ...report, placement };
}

function presentAttempt(attempt: Attempt): z.infer<typeof attemptOutput> {
  if (attempt.kind === 'declined') {
    const { above, driver, objection } = attempt;
    const objections = [{ driver, ...objection }];
    return { drivers: [...above, driver], outcome: 'declined', extension: null, objections };
  }
  const failed = unmet(attempt.verdicts);
  return {
    drivers: attempt.levels.map(({ driver }) => driver),
    outcome: failed ? 'rejected' : 'bound',
    extension: failed?.extension ?? null,
    objections: (failed?.answers ?? []).flatMap(({ driver, objection }) =>
      objection ? { driver, ...objection } : [],
    ),
  };
}
