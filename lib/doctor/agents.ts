import type { HostFacts, InstallationFacts } from '@/lib/db/facts';

import { type Check, comesTrue, fault, ok, warning } from './check';

const FAILURES_NAMED = 3;

export async function checkAgents(
  { generation, hosts: first }: InstallationFacts,
  isServed: boolean,
  { patienceMs, readAgain }: { patienceMs: number; readAgain(): Promise<HostFacts[]> },
): Promise<Check[]> {
  if (first.length === 0) return [ok('agents', 'There are no hosts.')];
  if (!isServed) {
    const mend = 'Start the server, and run this again.';
    return [warning('agents', 'Not checked: they have no server to report to.', mend)];
  }
  let hosts = first;
  // An agent that a change does not concern learns of its generation with the next pulse.
  await comesTrue(patienceMs, async () => {
    hosts = await readAgain();
    return !hosts.some((host) => host.isLive && host.generation < generation);
  });
  const troubles = hosts.flatMap((host) => troublesOf(host, generation));
  return troubles.length > 0
    ? troubles
    : [ok('agents', `Up to date: ${hosts.length} of ${hosts.length}.`)];
}

function troublesOf(host: HostFacts, generation: number): Check[] {
  const check = `agent ${host.name}`;
  if (!host.isLive) return [fault(check, ...whySilent(host))];
  const troubles: Check[] = [];
  if (host.generation < generation) {
    const finding = `It is behind: at generation ${host.generation} of ${generation}.`;
    troubles.push(fault(check, finding, "Read the agent's log, and look at the host's load."));
  }
  if (host.problem) {
    const mend = 'See that Open vSwitch is running there, and that OVS_RUNDIR leads to it.';
    troubles.push(fault(check, `It cannot work: ${host.problem}`, mend));
  } else if (host.failures.length > 0) {
    const named = host.failures
      .slice(0, FAILURES_NAMED)
      .map(({ id, reason }) => `${id}: ${reason}`);
    const finding = `It cannot enforce ${host.failures.length} of its objects. ${named.join(' ')}`;
    troubles.push(fault(check, finding, "Remove those causes. The host's page lists them all."));
  }
  if (host.diskProblem) troubles.push(fault(check, host.diskProblem, 'Make room on that disk.'));
  if (host.openBridges.length > 0) {
    const finding = `It is too old to shut new ports with no guard on ${host.openBridges.join(', ')}.`;
    troubles.push(warning(check, finding, 'Upgrade the agent.'));
  }
  return troubles;
}

function whySilent({ hasToken, refusal, seenAt }: HostFacts): [finding: string, mend: string] {
  if (!hasToken) return ['Its host has no token.', "Issue one on the host's page."];
  if (refusal) {
    return [
      `It was turned away, and keeps the guards that it has. ${refusal}`,
      'Restore the database that it last heard from, or start it once with --re-enrol to impose this one.',
    ];
  }
  return [
    seenAt
      ? `It has been silent since ${new Date(seenAt).toISOString()}.`
      : 'It has never reported.',
    'Start "portcullis agent" there. If it is running, its log says why it cannot connect.',
  ];
}
