import assert from 'node:assert/strict';

import type { Random } from '../differential/random';
import { EDITS } from './edits';
import { readNorthbound } from './northbound';
import type { Harm } from './oracle';
import type { Scene } from './scene';
import type { Stage } from './stage';

export interface Fault {
  name: string;
  /** Two faults of one victim never overlap. */
  victim: string;
  /** Gives the way to end the fault. */
  strike(scene: Scene, random: Random): Promise<() => unknown>;
}

export const WIPE = 'wipe the northbound database';

/** Overlapping faults begin and end in this order, since a server cannot start with no database. */
export const FAULTS: Fault[] = [
  ...[
    kill('PostgreSQL', 'database', async (stage) => {
      await stage.crashPostgres();
      return stage.recoverPostgres;
    }),
    ...cuts('database'),
  ].map(untilRefused),
  ...cuts('northbound'),
  ...cuts('southbound'),
  ...cuts('agent'),
  killLeader('nb', 'northbound'),
  killLeader('sb', 'southbound'),
  kill('ovn-northd', 'northd', async ({ lab }) => {
    await lab.stopDaemon('northd');
    return () => lab.startDaemon('northd');
  }),
  {
    name: 'freeze ovn-controller',
    victim: 'controller',
    async strike({ stage: { lab } }) {
      await lab.pauseDaemon('controller');
      return () => lab.resumeDaemon('controller');
    },
  },
  {
    name: 'stop ovn-controller in good order',
    victim: 'second controller',
    async strike({ stage: { lab, cables }, oracle }) {
      await lab.hypervisor('hv2').exitController();
      return async () => {
        // It starts by replacing every flow, before it has claimed its ports again.
        const reveal = oracle.beginDamage('drops');
        await lab.hypervisor('hv2').startDaemon('controller');
        await lab.sbctl('wait-until', 'Chassis_Private', 'hv2', 'nb_cfg>0');
        cables.southbound[0].afterDelivery(reveal);
      };
    },
  },
  fill('agent'),
  fill('chassis'),
  fill('server'),
  kill("the chassis's agent", "chassis's agent", async (stage) => {
    await stage.killChassisAgent();
    return stage.startChassisAgent;
  }),
  kill('the agent', 'agent', async (stage) => {
    await stage.killAgent();
    return stage.startAgent;
  }),
  kill('the server', 'server', async (stage) => {
    await stage.killServer();
    return stage.startServer;
  }),
  edit('narrow', 'drops'),
  edit('widen', 'drops or admits'),
  damage(WIPE, 'drops', ({ stage }) => stage.lab.wipeNorthbound()),
];

function kill(name: string, victim: string, act: (stage: Stage) => Promise<() => unknown>): Fault {
  return { name: `kill ${name}`, victim, strike: ({ stage }) => act(stage) };
}

function fill(owner: keyof Stage['disks']): Fault {
  return {
    name: `fill the ${owner}'s disk`,
    victim: `${owner}'s disk`,
    async strike({ stage }) {
      await stage.disks[owner].fill();
      return stage.disks[owner].free;
    },
  };
}

function killLeader(database: 'nb' | 'sb', name: string) {
  return kill(`the ${name} leader`, `${name} cluster`, async ({ lab }) => {
    const leader = await lab.cluster(database).leader();
    await leader.stop();
    await lab.cluster(database).leader();
    return () => leader.start();
  });
}

function cuts(victim: keyof Stage['cables']) {
  return (['reset', 'silence'] as const).map((how): Fault => ({
    name: `${how} the ${victim} connection`,
    victim,
    async strike({ stage }) {
      for (const cable of stage.cables[victim]) cable[how]();
      return () => stage.cables[victim].forEach((cable) => cable.mend());
    },
  }));
}

/** Lasts at least until the server has said that its database is away. */
function untilRefused(fault: Fault): Fault {
  return {
    ...fault,
    async strike(scene, random) {
      const refusals = () => scene.journal.counts['answers of 503'];
      const before = refusals();
      const end = await fault.strike(scene, random);
      await scene.journal.until('No 503 came', () => assert.notEqual(refusals(), before));
      return end;
    },
  };
}

function edit(verb: string, harm: Harm) {
  return damage(`${verb} our northbound rows`, harm, async ({ stage, ids, journal }, random) => {
    const command = random.pick(EDITS[harm])(await readNorthbound(stage.lab), ids, random);
    journal.note(`ovn-nbctl ${command.join(' ')}`);
    await stage.lab.nbctl(...command);
  });
}

/** Only the server ends these. */
function damage(
  name: string,
  harm: Harm,
  act: (scene: Scene, random: Random) => Promise<void>,
): Fault {
  return {
    name,
    victim: 'northbound cluster',
    async strike(scene, random) {
      const reveal = scene.oracle.beginDamage(harm);
      await act(scene, random);
      scene.stage.cables.northbound[0].afterDelivery(reveal);
      return () => {};
    },
  };
}
