import type { Client, Json } from '../support/client';
import { addPolicy, quarantinePath } from '../support/operator-policies';
import { type createPolicy, PREFIXES, randomRule } from './policy';
import type { Random } from './random';

const ACTIONS = ['allow', 'allow', 'deny', 'deny', 'pass'];

/** Random operator policies of every scope above a random policy, with one interface monitored and two in quarantine. */
export async function createOperatorPolicies(
  admin: Client,
  projectId: string,
  { ports, groups, named }: Awaited<ReturnType<typeof createPolicy>>,
  random: Random,
) {
  const scopes = [
    {},
    { project_id: projectId },
    { security_group: random.pick(groups.slice(0, 3)).name },
    { project_id: projectId, security_group: random.pick(groups.slice(0, 5)).name },
    random.pick([{}, { project_id: projectId }]),
  ];
  const priorities = new Set<number>();
  while (priorities.size < scopes.length) priorities.add(1 + random.below(100));
  for (const [index, priority] of [...priorities].entries()) {
    const rules = random.times(4 + random.below(6), () => {
      const rule: Json = { ...randomRule(random, named), action: random.pick(ACTIONS) };
      // One rule for all traffic would leave the rest nothing to decide.
      const isAll = !Object.keys(rule).some(
        (key) => key === 'protocol' || key.startsWith('remote'),
      );
      return isAll
        ? { ...rule, remote_ip_prefix: random.pick(PREFIXES[rule.ethertype.at(-1)]) }
        : rule;
    });
    await addPolicy(admin, rules, { ...scopes[index], priority });
  }

  const [monitored, examined, shut] = [ports[0], random.pick(ports.slice(2, 6)), ports[6]];
  await admin.update('port', monitored.id, { enforcement_mode: 'monitor' });
  const allow = [random.pick(PREFIXES[4]), random.pick(PREFIXES[6])];
  if (random.percent(70))
    await admin.ok('PUT', quarantinePath(examined.id), { reason: 'Examined', allow });
  if (random.percent(30)) await admin.ok('PUT', quarantinePath(shut.id), { reason: 'Shut' });
}
