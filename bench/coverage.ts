import assert from 'node:assert/strict';

import { createAddressGroup } from '@/lib/resources/address-groups/write';
import { createPortGroup } from '@/lib/resources/port-groups/write';
import { createRules } from '@/lib/resources/rules/create';
import type { Runtime } from '@/lib/runtime';
import { viewInterface, viewInterfaceCoverage } from '@/lib/views/interfaces';

import { type Benchmark, milliseconds, ratio } from './support/benchmark';
import { addProject, withRuntime } from './support/installation';
import { medianTimes } from './support/measure';
import { seededRandom, seedGroups, seedInterfaces, times } from './support/seed';

const OWN_GROUPS = 5;
const NAMED_OBJECTS = 10;

type Random = ReturnType<typeof seededRandom>;

export const coverage: Benchmark = {
  title: "an interface's coverage, from the database to the captioned map",
  run: () =>
    withRuntime(async (runtime) => {
      const [small, large] = [await seed(runtime, 1000), await seed(runtime, 10_000)];
      const time = await medianTimes({ read: small.read, small: small.cover, large: large.cover });
      return [
        milliseconds('Reading 1,000 rules', time.read),
        milliseconds('Coverage of 1,000 rules', time.small),
        milliseconds('Coverage of 10,000 rules', time.large),
        ratio('Coverage against reading', time.small / time.read, 10),
        ratio('Ten times the rules', time.large / time.small, 15),
      ];
    }),
};

async function seed(
  runtime: Runtime,
  count: number,
): Promise<Record<'read' | 'cover', () => Promise<unknown>>> {
  const random = seededRandom();
  const actor = await addProject(runtime, `rules-${count}`);
  const own = await seedGroups(runtime, actor, OWN_GROUPS);
  const remotes = await seedGroups(runtime, actor, NAMED_OBJECTS);
  const members = remotes.flatMap((id) => times(10, () => [id]));
  const [id = ''] = await seedInterfaces(runtime, actor, [own, ...members]);

  await runtime.write(actor, async (write) => {
    const [portGroups, addressGroups]: [string[], string[]] = [[], []];
    while (portGroups.length < NAMED_OBJECTS) {
      const ports = times(10, () => randomRange(random));
      portGroups.push((await createPortGroup(write, { ports })).id);
      const addresses = [...new Set(times(20, () => randomIpv4(random)))];
      addressGroups.push((await createAddressGroup(write, { addresses })).id);
    }
    const pick = (ids: string[]): string | undefined => ids[random(ids.length)];
    const remoteOf = (index: number): object => {
      if (index % 20 === 1) return { remote_ip_prefix: null };
      if (index % 20 === 2) return { remote_group_id: pick(remotes) };
      if (index % 20 === 3) return { remote_address_group_id: pick(addressGroups) };
      if (index % 5 === 0) return { ethertype: 'IPv6', remote_ip_prefix: randomIpv6(random) };
      return { remote_ip_prefix: randomIpv4(random) };
    };
    const rules = times(count, (index) => ({
      security_group_id: pick(own),
      direction: 'ingress',
      protocol: random(4) ? 'tcp' : 'udp',
      ...(index % 10 === 9 ? { port_group_id: pick(portGroups) } : randomRange(random)),
      ...remoteOf(index),
    }));
    const distinct = [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
    assert(distinct.length > 0.99 * count);
    while (distinct.length > 0) await createRules(write, distinct.splice(0, 1000));
  });

  const port = await runtime.read(actor, (read) => viewInterface(read, id));
  const cover = () => runtime.read(actor, (read) => viewInterfaceCoverage(read, port));
  assert((await cover()).ingress.coverage.rowCount > count / 2);
  return {
    read: () => runtime.db.rule.findMany({ where: { security_group_id: { in: own } } }),
    cover,
  };
}

function randomRange(random: Random): { port_range_min: number; port_range_max: number } {
  const min = 1 + random(60_000);
  return { port_range_min: min, port_range_max: min + random(2000) };
}

/** All within one /8, so that many lie inside others. */
function randomIpv4(random: Random): string {
  const length = 14 + random(19);
  const host = random(2 ** 24) & -(2 ** (32 - length));
  return `10.${host >> 16}.${(host >> 8) & 255}.${host & 255}/${length}`;
}

function randomIpv6(random: Random): string {
  const site = `2001:db8:${random(1024).toString(16)}`;
  return random(8) ? `${site}:${random(65_536).toString(16)}::/64` : `${site}::/48`;
}
