import assert from 'node:assert/strict';
import path from 'node:path';
import { writeFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { spawnCli, startCli, temporaryFolder } from '@/e2e/support/cli';
import { Client, range } from '@/e2e/support/client';
import { agentOf, BRIDGE, enrolHost } from '@/e2e/support/hosts';
import { plugIn } from '@/e2e/support/packets';
import { startPostgres } from '@/e2e/support/postgres';
import { isWatched } from '@/e2e/traffic/support';
import { Guest } from '@/lib/lab/guest';
import { Lab, startLab } from '@/lib/lab/lab';
import { untilStatus } from '../support/status';

const PATIENCE_MS = 60_000;

/** The built server and agent, with two guests in one group that admits TCP 9000-9015. */
export interface Site {
  lab: Lab;
  member: Client;
  groupId: string;
  client: Guest;
  server: Guest;
  /** Stops the agent that runs, if any. Gives the new one's pid once it is in charge. */
  startAgent(options: { isWatching: boolean }): Promise<number>;
}

export async function onSite<T>(
  backend: 'ovn' | 'bridge',
  work: (site: Site) => Promise<T>,
): Promise<T> {
  const isOvn = backend === 'ovn';
  const [lab, postgres, folder] = await Promise.all([
    startLab({ ovn: isOvn }),
    startPostgres({ durable: true }),
    temporaryFolder(),
  ]);
  const ovn = isOvn ? ['--ovn-nb', lab.northbound, '--ovn-sb', lab.southbound] : [];
  const running = await startCli(['serve', '--data', folder.dir, ...ovn], {
    DATABASE_URL: await postgres.createDatabase(),
  });
  let agent: ReturnType<typeof spawnCli> | undefined;
  const stopAgent = (): unknown => agent?.child.kill() && agent.exited;

  try {
    const admin = await Client.signIn(running.url, 'admin', 'admin');
    const member = await admin.addAccount();
    const { id: network_id } = await member.createNetwork('10.0.0.0/24');
    const { id: groupId } = await member.create('security_group');
    await member.addRule(groupId, range([9000, 9015]));
    const host = await enrolHost(
      admin,
      isOvn ? lab.chassis : 'compute-1',
      isOvn ? {} : { [BRIDGE]: network_id },
    );
    if (!isOvn) await lab.addBridge(BRIDGE);
    const tokenFile = path.join(folder.dir, 'token');
    await writeFile(tokenFile, host.token, { mode: 0o600 });

    const spawnAgent = (flags: string[]): void => {
      const state = path.join(folder.dir, 'agent');
      agent = spawnCli(
        ['agent', '--state', state, '--url', running.url, '--token-file', tokenFile, ...flags],
        { OVS_RUNDIR: lab.dir },
      );
    };
    spawnAgent([]);
    await until(async () => (await agentOf(admin, host.name)).state === 'live');
    const addGuest = async (): Promise<Guest> => {
      const placed = { project_id: member.projectId, network_id, 'binding:host_id': host.name };
      return plugIn(
        lab,
        await admin.create('port', { ...placed, security_groups: [groupId] }),
        isOvn ? undefined : BRIDGE,
      );
    };
    const [client, server] = [await addGuest(), await addGuest()];

    const startAgent: Site['startAgent'] = async ({ isWatching }) => {
      await stopAgent();
      spawnAgent(isWatching ? [] : ['--no-traffic']);
      await delay(3000);
      await untilStatus(member, groupId, ({ state }) => state === 'enforced');
      if (isWatching) await until(() => isWatched(member, server.interfaceId));
      return agent?.child.pid as number;
    };
    return await work({ lab, member, groupId, client, server, startAgent });
  } finally {
    await stopAgent();
    await running.stop();
    await Promise.all([lab.stop(), postgres.stop(), folder.remove()]);
  }
}

async function until(holds: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !(await holds()); await delay(100)) {
    assert(Date.now() < deadline, 'The agent did not get ready.');
  }
}
