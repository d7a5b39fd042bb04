import assert from 'node:assert/strict';

import { OUR_COOKIES } from '@/lib/compile/openflow/cookie';

import { sql } from '../backup/support';
import { Random } from '../differential/random';
import { Client } from '../support/client';
import { watchedApi } from './api';
import { WIPE } from './faults';
import { Journal } from './journal';
import { foreignState, readFlows } from './neighbours';
import { assertRowsMatch, onlyOurs, readNorthbound } from './northbound';
import { Oracle } from './oracle';
import { BRIDGE, populate } from './populate';
import { openProber } from './prober';
import type { Scene } from './scene';
import { describeRound, drawSchedule, type Plan, type Round } from './schedule';
import { type Defer, type Stage, startStage } from './stage';
import { watchStatuses } from './statuses';
import { createWriter } from './writer';
import { HOST } from './writes';

const OPENING_WRITES = 15;

/** Gives counts of what it did, or throws with the seed, the schedule and the last events. */
export async function runFaults(plan: Plan, say?: (line: string) => void) {
  const { seed, seconds, only, standby } = plan;
  const journal = new Journal();
  const cleanUps: Parameters<Defer>[0][] = [];
  const defer: Defer = (step) => cleanUps.unshift(step);
  const begun: string[] = [];
  let stage: Stage | undefined;
  try {
    stage = await startStage(journal, defer, standby);
    const run = await prepare(stage, journal, seed, defer);
    for (const round of drawSchedule(plan)) {
      const line = describeRound(round, begun.length);
      begun.push(line);
      say?.(line);
      await play(run, round);
    }
    await compareWithFreshStart(run);
    if (journal.failure) throw journal.failure;
    return journal.counts;
  } catch (error) {
    const cause = journal.abort(error)!;
    const logs = Object.entries(stage?.logs() ?? {});
    const flags = [
      `--seed ${seed} --seconds ${seconds}`,
      only && `--only '${only}'`,
      standby && '--standby',
    ];
    const report = [
      cause.message,
      `Repeat it with: npm run test:faults -- ${flags.filter(Boolean).join(' ')}`,
      `The schedule so far:\n${begun.join('\n')}`,
      `The last events:\n${journal.recent}`,
      ...logs.map(([name, log]) => `The end of the ${name}'s log:\n${log.slice(-2000)}`),
    ];
    throw new Error(report.join('\n\n'), { cause });
  } finally {
    for (const step of cleanUps) await step();
  }
}

type Run = Awaited<ReturnType<typeof prepare>>;

async function prepare(stage: Stage, journal: Journal, seed: number, defer: Defer) {
  const admin = await Client.signIn(stage.url, 'admin', 'admin');
  const { ids, policy, stations } = await populate(stage, admin);
  const oracle = new Oracle(policy);
  const scene: Scene = { stage, ids, oracle, journal, api: watchedApi(admin, stage, journal) };
  const foreign = foreignState(stage.lab, ids);
  await foreign.plantFlows();
  stage.startAgent();
  stage.startChassisAgent();

  const prober = await openProber(stage.lab, stations, oracle, journal);
  defer(prober.close);
  const statuses = watchStatuses(scene, prober.sweep);
  const writer = createWriter(scene, new Random(seed));
  // A TAP that no agent has guarded yet is open, so the probing starts here.
  await watchStatuses(scene, async () => {}).untilEnforced();
  await foreign.check();
  const watchers = [
    journal.repeat(() => prober.sweep().then(() => journal.pause(200))),
    journal.repeat(() => statuses.ask().then(() => journal.pause(40))),
  ];
  const stopWatching = () => Promise.all(watchers.map((stop) => stop()));
  defer(stopWatching);
  for (let count = 0; count < OPENING_WRITES; count++) await writer.write();
  return { ...scene, foreign, prober, statuses, writer, stopWatching };
}

async function play(run: Run, { faults, delayMs, holdMs, writesOn, seed }: Round) {
  const { journal, writer } = run;
  const random = new Random(seed);
  const stopWriting = writer.start();
  await writer.nextWrite();
  await journal.pause(delayMs);

  const ends = [];
  for (const { name, strike } of faults) {
    journal.note(`FAULT: ${name}`);
    journal.count('faults');
    if (name === WIPE) run.foreign.forget();
    ends.push(await strike(run, random));
  }
  await journal.pause(holdMs);
  if (!writesOn) void stopWriting();
  for (const end of ends) await end();
  journal.note('the faults have ended');
  if (writesOn) await journal.pause(500);
  await stopWriting();
  await checkAtRest(run);
}

async function checkAtRest({
  stage,
  ids,
  oracle,
  journal,
  foreign,
  prober,
  statuses,
  writer,
}: Run) {
  await writer.checkStored();
  await statuses.untilEnforced();
  await prober.sweep();
  await journal.until('The northbound rows differ from the policy', async () =>
    assertRowsMatch(await readNorthbound(stage.lab), oracle.stored, ids),
  );
  await foreign
    .check()
    .catch(({ message }) => journal.fail("Someone else's row or flow changed", message));
}

/**
 * The statuses of the guests do not show this. The last writes may touch only an interface with no
 * guest, while the agent is still waiting to connect to a server that was killed.
 */
async function requireAgentLevel({ databaseUrl }: Stage) {
  const [{ reported, stored }] = await sql(
    databaseUrl,
    `SELECT a.generation AS reported, i.generation AS stored
      FROM agent_reports a JOIN hosts h ON h.id = host_id, installation i WHERE h.name = '${HOST}'`,
  );
  assert.equal(reported, stored);
}

/** What all the changes and repairs left must be what new processes write into empty switches. */
async function compareWithFreshStart({ stage, journal, stopWatching }: Run) {
  const { lab } = stage;
  await stopWatching();
  await journal.until('The agent did not catch up', () => requireAgentLevel(stage));
  const read = async () => [
    ...onlyOurs(await readNorthbound(lab)).map((row) => JSON.stringify(row)),
    ...(await readFlows(lab)),
  ];
  const left = await read();
  await Promise.all([stage.killServer(), stage.killStandby(), stage.killAgent()]);
  await lab.wipeNorthbound();
  await lab.run('ovs-ofctl', 'del-flows', BRIDGE, `cookie=${OUR_COOKIES}`);
  await stage.startServer();
  stage.startAgent();
  await journal.until('A fresh start gives other rows or flows', async () => {
    const fresh = await read();
    const differing = [
      ...left.filter((line) => !fresh.includes(line)).map((line) => `only before: ${line}`),
      ...fresh.filter((line) => !left.includes(line)).map((line) => `only afresh: ${line}`),
    ];
    assert.ok(differing.length === 0, differing.join('\n'));
  });
}
