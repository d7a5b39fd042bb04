import { listActivity } from '@/lib/activity/read';
import { undoEntry } from '@/lib/activity/undo/undo';
import { createGuardrail } from '@/lib/analysis/guardrails/write';
import type { Actor } from '@/lib/auth/permissions';
import { addAddresses } from '@/lib/resources/address-groups/write';
import { quarantineInterface } from '@/lib/resources/interfaces/quarantine';
import { addPorts } from '@/lib/resources/port-groups/write';
import { createRule } from '@/lib/resources/rules/create';
import type { Runtime } from '@/lib/runtime';

import { DEMO_ACCOUNTS } from './accounts';
import { samplePolicies } from './operator-policies';
import { port, type SampleRule } from './sample-builder';
import { sampleCluster } from './sample-cluster';

/** The sample accounts finish the sample data, a write at a time, so that Activity has a story. */
export async function replayHistory(runtime: Runtime): Promise<void> {
  const { db } = runtime;
  const operator = await actorNamed(runtime, 'operator');
  const storefront = await actorNamed(runtime, 'storefront-member');
  const payments = await actorNamed(runtime, 'payments-member');
  const owned = ({ projectId }: Actor, name: string) =>
    ({ where: { project_id: projectId, name }, select: { id: true } }) as const;
  const addRule = async (actor: Actor, group: string, rule: SampleRule): Promise<void> => {
    const { id } = await db.securityGroup.findFirstOrThrow(owned(actor, group));
    const common = { security_group_id: id, direction: 'ingress', protocol: 'tcp' };
    await runtime.write(actor, (write) => createRule(write, { ...common, ...rule }));
  };

  await runtime.write(storefront, (write) => sampleCluster(write, storefront.projectId));

  await runtime.write(operator, (write) => samplePolicies(write, payments.projectId));
  const batch = await db.interface.findFirstOrThrow(owned(storefront, 'batch-1'));
  await runtime.write(operator, (write) =>
    quarantineInterface(write, batch, { reason: 'It scans its neighbours' }),
  );

  const offices = await db.addressGroup.findFirstOrThrow(owned(operator, 'offices'));
  await addRule(storefront, 'web', {
    description: 'Previews for staff',
    ...port(8000, 8099),
    remote_address_group_id: offices.id,
  });
  await runtime.write(operator, (write) =>
    addAddresses(write, offices, { addresses: ['203.0.113.64/26'] }),
  );
  await addRule(payments, 'web', { description: 'Left over from an incident', ...port(22) });
  await runtime.write(operator, (write) =>
    createGuardrail(write, {
      name: 'gateway-admin-stays-private',
      description: 'Asked for by the card audit',
      project_id: payments.projectId,
      security_group: 'web',
      remote: 'internet',
      mode: 'never',
      services: ['tcp/22', 'tcp/3389'],
      action: 'warn',
    }),
  );

  await addRule(storefront, 'database', {
    description: 'Looking into a slow query',
    ...port(5432),
    remote_ip_prefix: '10.10.0.0/24',
  });
  const { entries } = await runtime.read(storefront, (read) => listActivity(read));
  const undoes = entries[0]?.id ?? '';
  await runtime.write(storefront, (write) => undoEntry(write, undoes), { undoes });

  const services = await db.portGroup.findFirstOrThrow(owned(storefront, 'app-services'));
  await runtime.write(storefront, (write) =>
    addPorts(write, services, { ports: [port(9000, 9010)] }),
  );
}

async function actorNamed({ db }: Runtime, userName: string): Promise<Actor> {
  const account = DEMO_ACCOUNTS.find((each) => each.userName === userName);
  if (!account) throw new RangeError(`no sample account is named ${userName}`);
  const user = await db.user.findFirstOrThrow({ where: { name: userName } });
  const project = await db.project.findFirstOrThrow({ where: { name: account.project } });
  const { role } = account;
  return { userId: user.id, userName, projectId: project.id, projectName: project.name, role };
}
