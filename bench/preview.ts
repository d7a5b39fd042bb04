import assert from 'node:assert/strict';

import { addPorts, createPortGroup } from '@/lib/resources/port-groups/write';
import { createRules } from '@/lib/resources/rules/create';
import type { Runtime } from '@/lib/runtime';

import { type Benchmark, milliseconds, ratio } from './support/benchmark';
import { addProject, withRuntime } from './support/installation';
import { medianTimes } from './support/measure';
import { only, seedGroups, seedInterfaces, times } from './support/seed';

interface Shape {
  interfaces: number;
  combinations: number;
  /** Adds a rule that admits this port from the group that holds every interface. */
  portFromPeers?: number;
}

const ADDED_PORT = 8443;
const RULES_PER_GROUP = 10;

export const preview: Benchmark = {
  title: 'a preview of one more port in a port group that every interface uses',
  run: () =>
    withRuntime(async (runtime) => {
      const [few, many] = [{ combinations: 5 }, { combinations: 100 }];
      const [small, large] = [{ interfaces: 100 }, { interfaces: 10_000 }];
      const time = await medianTimes({
        smallFew: await seed(runtime, { ...small, ...few }),
        largeFew: await seed(runtime, { ...large, ...few }),
        smallMany: await seed(runtime, { ...small, ...many }),
        largeMany: await seed(runtime, { ...large, ...many }),
        smallPeers: await seed(runtime, { ...small, ...few, portFromPeers: 22 }),
        largePeers: await seed(runtime, { ...large, ...few, portFromPeers: 22 }),
        overlapping: await seed(runtime, { ...large, ...few, portFromPeers: ADDED_PORT }),
        overlappingMany: await seed(runtime, { ...large, ...many, portFromPeers: ADDED_PORT }),
      });
      return [
        milliseconds('100 interfaces, 5 combinations', time.smallFew),
        milliseconds('10,000 interfaces, 5 combinations', time.largeFew),
        milliseconds('100 interfaces, 100 combinations', time.smallMany),
        milliseconds('10,000 interfaces, 100 combinations', time.largeMany),
        milliseconds('100 interfaces, all in a remote group', time.smallPeers),
        milliseconds('10,000 interfaces, all in a remote group', time.largePeers),
        milliseconds('The same, where that group has the added port', time.overlapping),
        milliseconds('The same, in 100 combinations', time.overlappingMany),
        ratio('100 times the interfaces, 5 combinations', time.largeFew / time.smallFew, 2),
        ratio('100 times the interfaces, 100 combinations', time.largeMany / time.smallMany, 2),
        ratio('100 times the interfaces, remote group', time.largePeers / time.smallPeers, 2),
        ratio('20 times the combinations', time.largeMany / time.largeFew, 20),
        ratio('The same, with the added port', time.overlappingMany / time.overlapping, 2),
      ];
    }),
};

async function seed(runtime: Runtime, shape: Shape): Promise<() => Promise<unknown>> {
  const actor = await addProject(runtime, Object.values(shape).join('-'));
  const [common = '', ...others] = await seedGroups(runtime, actor, 1 + shape.combinations);
  const portGroup = await runtime.write(actor, async (write) => {
    const group = await createPortGroup(write, { ports: [only(80), only(443)] });
    const { portFromPeers: port } = shape;
    const rules = [
      { security_group_id: common, port_group_id: group.id },
      ...(port ? [{ security_group_id: common, ...only(port), remote_group_id: common }] : []),
      ...others.flatMap((id, at) =>
        times(RULES_PER_GROUP, (index) => ({
          security_group_id: id,
          ...only(9000 + index),
          remote_ip_prefix: `172.16.${at}.0/24`,
        })),
      ),
    ].map((rule) => ({ ...rule, direction: 'ingress', protocol: 'tcp' }));
    while (rules.length > 0) await createRules(write, rules.splice(0, 1000));
    return group;
  });
  const groupLists = times(shape.interfaces, (at) => [common, others[at % others.length] ?? '']);
  await seedInterfaces(runtime, actor, groupLists);

  return async () => {
    const { impact } = await runtime.preview(actor, (write) =>
      addPorts(write, { id: portGroup.id }, { ports: [only(ADDED_PORT)] }),
    );
    assert.equal(impact.cases[0]?.interface_count, shape.interfaces);
  };
}
