import assert from 'node:assert/strict';

import { bindEveryPort, insertsOfNorthbound, send, transaction } from './growth/raw-ovsdb';
import { RULES_PER_GROUP, type Shape } from './growth/seed';
import type { Site } from './growth/site';
import { type Pair, withSites } from './growth/sites';
import { CHANGES, COMMON_GROUP_CHANGES, READS, type Tasks } from './growth/tasks';
import { type Benchmark, type Figure, milliseconds, ratio } from './support/benchmark';
import { median, medianTimes, timed } from './support/measure';

const SYNC_RUNS = 3;

export const growth: Benchmark = {
  title: '1,000 interfaces, 200 groups and 5,000 rules in 4 projects, and ten times that in 40',
  run: () =>
    compare((scale) => ({ projects: 4 * scale, networks: 2, groups: 50, interfaces: 250 })),
};

export const growthInOneProject: Benchmark = {
  title: 'the same sizes in one project, where one group and 8 networks hold every interface',
  run: () =>
    compare(
      (scale) => ({ projects: 1, networks: 8, groups: 200 * scale, interfaces: 1000 * scale }),
      onTheCommonGroup,
    ),
};

export const largeInstallation: Benchmark = {
  title: 'one change among 25,000 interfaces and 100,000 rules, and among 1,000 and 4,000',
  run: () =>
    withSites(
      [4, 100].map((projects) => ({ projects, networks: 2, groups: 40, interfaces: 250 })),
      async (sites) => {
        for (const site of sites) {
          await site.start();
          await site.call('stop');
        }
        return [
          ...(await restart(sites)),
          ...(await inTurns(sites, CHANGES, 1.5)),
          ...(await memory(sites, 25)),
        ];
      },
    ),
};

function compare(
  shapeAt: (scale: number) => Shape,
  last?: (sites: Pair) => Promise<Figure[]>,
): Promise<Figure[]> {
  return withSites([1, 10].map(shapeAt), async (sites) => {
    const [usual, large] = sites;
    await usual.start();
    await usual.call('stop');
    return [
      ...(await fullSync(large, shapeAt(10))),
      ...(await restart(sites)),
      ...(await inTurns(sites, READS, 2)),
      ...(await inTurns(sites, CHANGES, 1.5)),
      ...(await memory(sites, 10)),
      ...((await last?.(sites)) ?? []),
    ];
  });
}

/** A server's start, with its reading and compiling, beside a bare insert of the rows it wrote. */
async function fullSync(site: Site, shape: Shape): Promise<Figure[]> {
  const { lab } = site;
  const sync = async (): ReturnType<Site['timeFullSync']> => {
    const times = await site.timeFullSync();
    await site.call('stop');
    return times;
  };
  await sync();
  const rows = await insertsOfNorthbound(lab);
  assert(rows.length > shape.projects * (shape.groups * RULES_PER_GROUP + shape.interfaces));
  const request = transaction('Northbound', rows);

  const inserts: number[] = [];
  const syncs = [];
  for (let run = 0; run < SYNC_RUNS; run++) {
    await lab.wipeNorthbound();
    inserts.push(await timed(() => send(lab.northbound, request)));
    syncs.push(await sync());
  }
  const written = median(syncs.map((each) => each.written));
  return [
    milliseconds('Full sync, at the larger size', written),
    milliseconds('  until read back and compared', median(syncs.map((each) => each.applied))),
    milliseconds('  a raw insert of its rows', median(inserts)),
    ratio('  sync against insert', written / median(inserts), 3),
  ];
}

/** Every transaction of a server's raises `nb_cfg`. */
async function restart(sites: Pair): Promise<Figure[]> {
  let written = 0;
  for (const site of sites) {
    const count = async (): Promise<number> =>
      Number(await site.lab.nbctl('get', 'NB_Global', '.', 'nb_cfg'));
    const before = await count();
    await bindEveryPort(site.lab);
    await site.start();
    await site.attend();
    written += (await count()) - before;
  }
  return [{ label: 'Transactions at a restart', value: written, unit: '', target: 0 }];
}

async function inTurns(
  [usual, large]: Pair,
  tasks: Tasks,
  target?: number,
  repeats = { warmUps: 5, runs: 25 },
): Promise<Figure[]> {
  const figures: Figure[] = [];
  let turn = 0;
  for (const [label, task] of Object.entries(tasks)) {
    const time = await medianTimes(
      { usual: () => task(usual, turn++), large: () => task(large, turn++) },
      repeats,
    );
    figures.push(
      milliseconds(label, time.usual),
      milliseconds('  at the larger size', time.large),
      ratio('  growth', time.large / time.usual, target),
    );
  }
  return figures;
}

async function memory([usual, large]: Pair, scale: number): Promise<Figure[]> {
  const figures = (label: string, small: number, grown: number): Figure[] => [
    { label, value: small, unit: 'MiB' },
    { label: '  at the larger size', value: grown, unit: 'MiB' },
    ratio('  growth', grown / small, scale),
  ];
  return [
    ...figures('Memory', await usual.memoryMiB(), await large.memoryMiB()),
    ...figures('Heap in use', await usual.call('heapMiB'), await large.call('heapMiB')),
  ];
}

/** With no target: these change what every combination of groups admits, so they cost by those. */
async function onTheCommonGroup(sites: Pair): Promise<Figure[]> {
  const repeats = { warmUps: 1, runs: 5 };
  const plain = await inTurns(sites, COMMON_GROUP_CHANGES, undefined, repeats);
  const admitAll = async (site: Site): Promise<void> => {
    const { baseGroupId } = site.samples;
    const rule = await site.member.addRule(baseGroupId, { remote_group_id: baseGroupId });
    await site.holdsRule(rule.id);
  };
  const first = [
    milliseconds('All admit all: create that rule', await timed(() => admitAll(sites[0]))),
    milliseconds('  at the larger size', await timed(() => admitAll(sites[1]))),
  ];
  const tasks: Tasks = {
    'All admit all: the map': (site) => site.call('readPage', "An interface's map"),
    'All admit all: create an interface': CHANGES['Create an interface'],
  };
  return [...plain, ...first, ...(await inTurns(sites, tasks, undefined, repeats))];
}
