import assert from 'node:assert/strict';

import { startLab } from '@/lib/lab';

import { type Cable, cableToDatabase, layCable } from '../support/cable';
import { spawnCli } from '../support/cli';
import { startPostgres } from '../support/postgres';
import { makeSmallDisk } from '../support/small-disk';
import type { Journal } from './journal';

export type Stage = Awaited<ReturnType<typeof startStage>>;

/** Registers a step of the clean-up. Steps run in reverse order. */
export type Defer = (step: () => unknown) => void;

/** The built server and agent as processes, on PostgreSQL and clustered OVN, joined by cables. */
export async function startStage(journal: Journal, defer: Defer, hasStandby = false) {
  const postgres = await startPostgres({ durable: true });
  defer(postgres.stop);
  const lab = await startLab({ cluster: 'unix', secondChassis: true });
  defer(() => lab.stop());
  const disks = {
    agent: await makeSmallDisk(4),
    chassis: await makeSmallDisk(4),
    server: await makeSmallDisk(4),
  };
  for (const disk of Object.values(disks)) defer(disk.remove);

  const server = supervised('server', journal);
  const standby = supervised('standby', journal);
  const agent = supervised('agent', journal);
  const chassisAgent = supervised("chassis's agent", journal);
  let isPostgresUp = true;
  const serverPort = () => Number(/listening on \S+:(\d+)\n/.exec(server.log())?.[1]) || undefined;
  const cablesTo = (remotes: string) =>
    Promise.all(remotes.split(',').map((remote) => layCable(() => remote.replace('unix:', ''))));
  const remotesOf = (ends: Cable[]) => ends.map(({ port }) => `tcp:127.0.0.1:${port}`).join();

  const databaseUrl = await postgres.createMigratedDatabase();
  const database = await cableToDatabase(databaseUrl, () => isPostgresUp);
  const cables = {
    database: [database.cable],
    northbound: await cablesTo(lab.northbound),
    southbound: await cablesTo(lab.southbound),
    agent: [await layCable(serverPort)],
  };
  // Never cut. It gives the run one address for every server process.
  const front = await layCable(serverPort);
  for (const cable of [front, ...Object.values(cables).flat()]) defer(cable.close);

  const serve = (northbound: string, southbound: string) => [
    ...['serve', '--port', '0', '--data', disks.server.dir],
    ...['--ovn-nb', northbound, '--ovn-sb', southbound],
  ];

  const startAgent = (process: typeof agent, stateDir: string, rundir: string, token: string) =>
    process.start(
      ['agent', '--state', stateDir, '--url', `http://127.0.0.1:${cables.agent[0].port}`],
      { OVS_RUNDIR: rundir, PORTCULLIS_AGENT_TOKEN: token },
    );

  const stage = {
    lab,
    cables,
    disks,
    databaseUrl,
    url: `http://127.0.0.1:${front.port}`,
    agentTokens: { bridge: '', chassis: '' },
    logs: () => ({
      server: server.lastLog(),
      agent: agent.lastLog(),
      "chassis's agent": chassisAgent.lastLog(),
      ...(hasStandby && { standby: standby.lastLog() }),
    }),
    isServerUp: () => serverPort() !== undefined,
    async startServer() {
      const args = serve(remotesOf(cables.northbound), remotesOf(cables.southbound));
      server.start(args, { DATABASE_URL: database.url });
      await journal.until('The server did not start', () => assert.ok(serverPort(), server.log()));
    },
    killServer: server.kill,
    killStandby: standby.kill,
    startAgent: () => startAgent(agent, disks.agent.dir, lab.dir, stage.agentTokens.bridge),
    killAgent: agent.kill,
    /** The first chassis has none, so its connections are cut through the northbound database. */
    startChassisAgent: () =>
      startAgent(
        chassisAgent,
        disks.chassis.dir,
        lab.hypervisor('hv2').dir,
        stage.agentTokens.chassis,
      ),
    killChassisAgent: chassisAgent.kill,
    async crashPostgres() {
      isPostgresUp = false;
      await postgres.crash();
    },
    async recoverPostgres() {
      isPostgresUp = true;
      await postgres.recover();
    },
  };
  defer(stage.killServer);
  defer(stage.killStandby);
  defer(stage.killAgent);
  defer(stage.killChassisAgent);
  await stage.startServer();
  if (hasStandby) {
    standby.start(serve(lab.northbound, lab.southbound), { DATABASE_URL: databaseUrl });
    await journal.until('The standby did not start', () =>
      assert.match(standby.log(), /listening/),
    );
  }
  return stage;
}

/** A process that fails the run if it ends without being killed. */
function supervised(name: string, journal: Journal) {
  let last: ReturnType<typeof spawnCli> | undefined;
  let isRunning = false;
  return {
    start(args: string[], env: Record<string, string>) {
      last = spawnCli(args, env);
      isRunning = true;
      void last.exited.then(() => {
        if (isRunning) journal.abort(new Error(`The ${name} ended by itself.`));
        isRunning = false;
      });
    },
    async kill() {
      isRunning = false;
      last?.child.kill('SIGKILL');
      await last?.exited;
    },
    log: () => (isRunning && last?.output()) || '',
    lastLog: () => last?.output() ?? '',
  };
}
