import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { PASSWORD } from '@/e2e/support/client';
import { findProgram } from '@/lib/lab/availability';
import { packageRoot } from '@/lib/package-root';
import { memoryOf } from '../api/memory';
import { type Benchmark, type Figure, milliseconds } from '../support/benchmark';
import { median, timed } from '../support/measure';
import { cpuDuring } from '../support/processor';
import { onSite, type Site } from './site';
import path from 'node:path';

const LOAD = path.join(packageRoot(), 'bench/traffic/load.py');
const SECONDS = { flood: 30, serving: 900 };
/** The agent paces itself by the size of conntrack's table, and so may list it once as a burst begins. */
const LOADS = [
  { label: 'Throughput', unit: 'Mb/s', verb: 'stream', seconds: 3 },
  { label: 'Connections, in a burst', unit: '/s', verb: 'connect', seconds: 3 },
  { label: 'Connections, as it goes on', unit: '/s', verb: 'connect', seconds: 12 },
];
const ROUNDS = 5;
const DROPS = 10;

export const watching: Benchmark = {
  title: 'what watching costs a guest and its agent, and how soon a drop shows',
  async run() {
    return [
      ...(await onSite('ovn', (site) => measure('OVN', site))),
      ...(await onSite('bridge', (site) => measure('Bridge', site))),
    ];
  },
};

async function measure(name: string, site: Site): Promise<Figure[]> {
  const serving = await site.server.spawn('python3', '-I', LOAD, 'serve', String(SECONDS.serving));
  await once(serving.stdout, 'data');
  const figures = [
    ...(await timeDrops(site)),
    ...(await compareLoads(site)),
    ...(await flood(site)),
  ];
  return figures.map((figure) => ({ ...figure, label: `${name}: ${figure.label}` }));
}

async function load({ client, server }: Site, verb: string, seconds: number): Promise<number> {
  return Number(
    await client.run('python3', '-I', LOAD, verb, server.addresses[0] ?? '', String(seconds)),
  );
}

async function timeDrops({ member, client, server, startAgent }: Site): Promise<Figure[]> {
  await startAgent({ isWatching: true });
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM_PATH ?? findProgram('chromium-headless-shell'),
  });
  const times: number[] = [];
  try {
    const page = await browser.newPage({ baseURL: member.url });
    await page.goto('/sign-in');
    await page.getByLabel('User name').fill(member.account.userName);
    await page.getByLabel('Password').fill(PASSWORD);
    await page.keyboard.press('Enter');
    await page.waitForURL(/projects/);
    await page.goto('/traffic?verdict=dropped');
    for (let port = 7000; port < 7000 + DROPS; port++) {
      // So that the drops fall on every phase of the page's and the agent's clocks.
      await delay((port % DROPS) * 170);
      const knocked = client.knock({ protocol: 'udp', address: server.addresses[0] ?? '', port });
      times.push(
        await timed(() =>
          page.waitForFunction((text) => document.body.innerText.includes(text), `UDP ${port}`, {
            polling: 50,
          }),
        ),
      );
      await knocked;
    }
  } finally {
    await browser.close();
  }
  return [
    milliseconds('A drop is on the open page, median', median(times)),
    milliseconds('  worst', Math.max(...times), 5000),
  ];
}

/** On and off take turns, so that a busy spell of the machine slows both. */
async function compareLoads(site: Site): Promise<Figure[]> {
  const loads = LOADS.map((each) => ({ ...each, off: [] as number[], on: [] as number[] }));
  for (let turn = 0; turn < 2 * ROUNDS; turn++) {
    const isWatching = (turn + (turn >> 1)) % 2 === 1;
    await site.lab.hypervisor().appctl('dpctl/flush-conntrack');
    await site.startAgent({ isWatching });
    for (const { verb, seconds, off, on } of loads)
      (isWatching ? on : off).push(await load(site, verb, seconds));
  }
  return loads.flatMap(({ label, unit, off, on }): Figure[] => [
    { label: `${label}, not watching`, value: median(off), unit },
    {
      label: '  spread of its rounds',
      value: (100 * (Math.max(...off) - Math.min(...off))) / median(off),
      unit: '%',
    },
    { label: '  watching, of that', value: (100 * median(on)) / median(off), unit: '%', least: 95 },
  ]);
}

/** The receiver drops it, and the sender's rules allow it, so it fills both the meter and conntrack. */
async function flood(site: Site): Promise<Figure[]> {
  await site.lab.hypervisor().appctl('dpctl/flush-conntrack');
  const pid = await site.startAgent({ isWatching: true });
  const atRest = await memoryOf(pid);
  let rate = 0;
  const used = await cpuDuring(pid, async () => (rate = await load(site, 'flood', SECONDS.flood)));
  const peak =
    Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
  return [
    { label: 'A flood of new connections', value: rate, unit: '/s' },
    { label: '  the agent, of one core', value: used / SECONDS.flood / 10, unit: '%', target: 25 },
    { label: '  its memory before', value: atRest, unit: 'MiB' },
    { label: '  and at its peak', value: peak, unit: 'MiB', target: 256 },
  ];
}
