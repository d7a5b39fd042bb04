import { setTimeout as delay } from 'node:timers/promises';

import pg from 'pg';

import { startLab } from '@/lib/lab';

import { cableToDatabase } from '../support/cable';
import { startCli } from '../support/cli';
import { Client, range } from '../support/client';
import { startPostgres } from '../support/postgres';

export type Pair = Awaited<ReturnType<typeof startPair>>;
type Member = Awaited<ReturnType<typeof startMember>>;

/** The ways to lose a server. Each gives the way to bring it back. */
export const LOSSES = {
  async killed(server: Member) {
    await server.process.stop('SIGKILL');
    return server.restart;
  },
  async frozen({ process: { pid } }: Member) {
    process.kill(pid, 'SIGSTOP');
    return () => process.kill(pid, 'SIGCONT');
  },
  async 'cut off'({ cable }: Member) {
    cable.silence();
    return cable.mend;
  },
};

/** Two built servers on one PostgreSQL and one OVN, each with a cable of its own to PostgreSQL. */
export async function startPair({ durable = false } = {}) {
  const [postgres, lab] = await Promise.all([startPostgres({ durable }), startLab()]);
  const databaseUrl = await postgres.createMigratedDatabase();
  const args = ['serve', '--data', lab.dir, '--ovn-nb', lab.northbound, '--ovn-sb', lab.southbound];

  const pair = {
    lab,
    leader: await startMember(args, databaseUrl),
    standby: await startMember(args, databaseUrl),
    /**
     * Loses the leader in the middle of a write, which holds the row that every other write needs.
     * The standby then takes its name.
     */
    async loseLeader(how: keyof typeof LOSSES, groupId: string, port: number) {
      const { leader, standby } = pair;
      const holder = new pg.Client(databaseUrl);
      await holder.connect();
      await holder.query('BEGIN; SELECT FROM installation FOR UPDATE');
      const unfinished = leader.admin.addRule(groupId, range(port)).catch(String);
      while (!(await holder.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount) {
        await delay(10);
      }
      const lostAt = performance.now();
      const bringBack = await LOSSES[how](leader);
      await holder.end();
      Object.assign(pair, { leader: standby, standby: leader });
      return { lostAt, unfinished, bringBack };
    },
    async stop() {
      for (const { process, cable } of [pair.leader, pair.standby]) {
        await process.stop('SIGKILL');
        await cable.close();
      }
      await Promise.all([lab.stop(), postgres.stop()]);
    },
  };
  return pair;
}

async function startMember(args: string[], databaseUrl: string) {
  const { cable, url } = await cableToDatabase(databaseUrl);
  const started = await startCli(args, { DATABASE_URL: url });
  const member = {
    cable,
    process: started,
    admin: await Client.signIn(started.url, 'admin', 'admin'),
    async restart() {
      member.process = await startCli(args, { DATABASE_URL: url });
      member.admin = member.admin.at(member.process.url);
    },
  };
  return member;
}
