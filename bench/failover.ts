import { LOSSES, type Pair, startPair } from '@/e2e/cluster/pair';
import { range } from '@/e2e/support/client';

import { type Benchmark, type Figure, milliseconds } from './support/benchmark';
import { untilStatus } from './support/status';

const RUNS = 5;
const TARGET_MS = 5000;

export const failover: Benchmark = {
  title: `From losing the leading server in mid-write until the other's change is in OVN (worst of ${RUNS})`,
  async run() {
    const pair = await startPair({ durable: true });
    return measure(pair).finally(pair.stop);
  },
};

async function measure(pair: Pair): Promise<Figure[]> {
  const { id } = await pair.leader.admin.create('security_group');
  const applied = (at: Pair['leader']): Promise<void> =>
    untilStatus(at.admin, id, ({ state }) => state === 'applied');
  const figures: Figure[] = [];
  let port = 1000;
  for (const how of Object.keys(LOSSES) as (keyof typeof LOSSES)[]) {
    const times: number[] = [];
    for (let run = 0; run < RUNS; run++) {
      const { lostAt, unfinished, bringBack } = await pair.loseLeader(how, id, ++port);
      await pair.leader.admin.addRule(id, range(++port));
      await applied(pair.leader);
      times.push(performance.now() - lostAt);
      await bringBack();
      await unfinished;
      await applied(pair.standby);
    }
    figures.push(milliseconds(`The leader is ${how}`, Math.max(...times), TARGET_MS));
  }
  return figures;
}
