import assert from 'node:assert/strict';

import { PAGE_SIZE } from '@/lib/model/table-query';
import { deleteRule } from '@/lib/resources/rules/change';
import { createRule } from '@/lib/resources/rules/create';
import type { Runtime } from '@/lib/runtime';
import { viewTraffic } from '@/lib/views/traffic';
import { type Benchmark, type Figure, milliseconds, ratio } from '../support/benchmark';
import { addProject, withRuntime } from '../support/installation';
import { medianTimes } from '../support/measure';
import { only, seedGroups, seedInterfaces, times } from '../support/seed';

/** A record is one conversation's count for one hour. */
const SIZES = { small: { interfaces: 200, hours: 20 }, large: { interfaces: 1000, hours: 40 } };
const CONVERSATIONS_EACH = 250;
const MEMBERS = 20;

type Tasks = Record<
  'The Traffic page' | "The page of a group's drops" | 'A replayed preview',
  () => Promise<void>
>;

export const history: Benchmark = {
  title: 'the Traffic page and a replayed preview, over 1 million records and over 10 million',
  run: () =>
    withRuntime((first) =>
      withRuntime(async (second) => {
        const [small, large] = [await seed(first, SIZES.small), await seed(second, SIZES.large)];
        const figures: Figure[] = [];
        for (const name of Object.keys(small) as (keyof Tasks)[]) {
          const took = await medianTimes({ small: small[name], large: large[name] });
          figures.push(
            milliseconds(`${name}, 1 million`, took.small),
            milliseconds('  10 million', took.large),
            ratio('  ratio', took.large / took.small, 2),
          );
        }
        return figures;
      }),
    ),
};

async function seed(runtime: Runtime, { interfaces, hours }: typeof SIZES.small): Promise<Tasks> {
  const { db } = runtime;
  const actor = await addProject(runtime, 'busy');
  const groups = await seedGroups(runtime, actor, interfaces / MEMBERS);
  const [security_group_id = ''] = groups;
  const rule = await runtime.write(actor, (write) =>
    createRule(write, { security_group_id, direction: 'ingress', protocol: 'tcp', ...only(5430) }),
  );
  await seedInterfaces(
    runtime,
    actor,
    times(interfaces, (at) => groups.slice(at % groups.length).slice(0, 1)),
  );

  // Five ports, of which the last is dropped, and peers that were last seen all over the week.
  await db.$executeRaw`
    INSERT INTO conversations
    SELECT gen_random_uuid(), project_id, id, 'single', 'ingress', 6, inet '10.0.0.2' + n / 5 * 2, port, port, port,
      CASE WHEN n % 5 = 4 THEN 'dropped' ELSE 'allowed' END, n % 5 < 4, ${hours}::int,
      now() - interval '29 days', now() - random() * interval '7 days', '{}'
    FROM interfaces, generate_series(0, ${CONVERSATIONS_EACH - 1}::int) n, LATERAL (SELECT 5430 + n % 5 AS port) p`;
  await db.$executeRaw`
    INSERT INTO traffic_hours
    SELECT id, date_trunc('hour', last_seen) - n * interval '12 hours', 1
    FROM conversations, generate_series(0, ${hours - 1}::int) n ORDER BY id`;
  await db.$executeRaw`ANALYZE`;

  const page = async (params: Record<string, string>): Promise<void> => {
    const { found } = await runtime.read(actor, (read) => viewTraffic(read, params));
    assert('traffic' in found && found.traffic.length === PAGE_SIZE && found.map.links.length > 0);
  };
  return {
    'The Traffic page': () => page({}),
    "The page of a group's drops": () => page({ security_group_id, verdict: 'dropped' }),
    async 'A replayed preview'() {
      const { impact } = await runtime.preview(actor, (write) => deleteRule(write, rule));
      assert.equal(impact.traffic?.break_count, (MEMBERS * CONVERSATIONS_EACH) / 5);
    },
  };
}
