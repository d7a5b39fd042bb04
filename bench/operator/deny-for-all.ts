import { setTimeout } from 'node:timers/promises';

import { addPolicy, deletePolicies, deny } from '@/e2e/support/operator-policies';

import { bindEveryPort } from '../growth/raw-ovsdb';
import type { Shape } from '../growth/seed';
import type { Site } from '../growth/site';
import { type Pair, withSites } from '../growth/sites';
import { type Benchmark, type Figure, milliseconds, ratio } from '../support/benchmark';
import { median, timed } from '../support/measure';

const [WARM_UPS, RUNS] = [3, 11];
/** For the deletion of the last policy to be written and read back. */
const REST_MS = 700;

export const denyForAll: Benchmark = {
  title:
    'a deny of a /24 both ways for all projects, from its request to the northbound database, on 1,000 interfaces and on 10,000',
  run: async () => [
    ...(await compare('The same 200 groups', (scale) => ({
      projects: 4,
      networks: 2,
      groups: 50,
      interfaces: 250 * scale,
    }))),
    ...(await compare('Ten times the groups', (scale) => ({
      projects: 4 * scale,
      networks: 2,
      groups: 50,
      interfaces: 250,
    }))),
  ],
};

function compare(label: string, shapeAt: (scale: number) => Shape): Promise<Figure[]> {
  return withSites([1, 10].map(shapeAt), async (sites) => {
    for (const site of sites) {
      await site.start();
      await site.attend();
    }
    const unbound = await inTurns(label, sites);
    for (const site of sites) await bindEveryPort(site.lab);
    return [
      ...unbound,
      ...(await inTurns(`${label}, all plugged in with no agent, and so cut`, sites)),
    ];
  });
}

async function inTurns(label: string, sites: Pair): Promise<Figure[]> {
  const times: number[][] = [[], []];
  for (let turn = 0; turn < WARM_UPS + RUNS; turn++) {
    for (const [index, site] of sites.entries()) times[index]?.push(await timeDeny(site, turn));
  }
  const [usual = 0, large = 0] = times.map((all) => median(all.slice(WARM_UPS)));
  return [
    milliseconds(label, usual),
    milliseconds('  on 10,000', large),
    ratio('  growth', large / usual, 2),
  ];
}

async function timeDeny(site: Site, turn: number): Promise<number> {
  const time = await timed(async () => {
    const { rules } = await addPolicy(
      site.admin,
      ['ingress', 'egress'].map((direction) =>
        deny({ direction, remote_ip_prefix: `198.18.${turn}.0/24` }),
      ),
    );
    await site.holdsRule(rules[0].id);
  });
  await Promise.all([site.nextTransaction(), deletePolicies(site.admin)]);
  await setTimeout(REST_MS);
  return time;
}
