import { startPostgres } from '@/e2e/support/postgres';

import { type Benchmark, type Figure, ratio } from '../support/benchmark';
import { withBuiltServer } from '../support/built-server';
import { type Results, runWorkload } from './workload';

/** How many times less than Neutron 21 each should take. */
const WORK: Record<keyof Results, { label: string; unit: string; times: number }> = {
  rule: { label: 'Create 1 rule', unit: 'ms', times: 5 },
  port: { label: 'Create an interface with a group', unit: 'ms', times: 15 },
  bulk: { label: 'Create 100 rules in one call', unit: 'ms', times: 120 },
  list: { label: 'List 1,000 rules', unit: 'ms', times: 15 },
  open: { label: 'Open one more port in 100 groups', unit: 'ms', times: 100 },
  memory: { label: 'Server memory afterwards', unit: 'MiB', times: 1.5 },
};

export const api: Benchmark = {
  title: "Neutron's API, from the request to the northbound database",
  async run({ peer }) {
    const postgres = await startPostgres({ durable: true });
    const ours = await measureOurs(await postgres.createDatabase()).finally(postgres.stop);
    const embedded = await measureOurs();
    const theirs = peer && (await runWorkload(peer));

    return (Object.keys(WORK) as (keyof Results)[]).flatMap((work): Figure[] => {
      const { label, unit, times } = WORK[work];
      const [own = NaN, inProcess = NaN, other] = [ours[work], embedded[work], theirs?.[work]];
      const figures = [
        { label: `${label}, PostgreSQL`, value: own, unit },
        { label: '  embedded database', value: inProcess, unit },
      ];
      if (other === undefined) return figures;
      return [
        ...figures,
        { label: '  the peer', value: other, unit },
        { ...ratio('  the peer against PostgreSQL', other / own), least: times },
      ];
    });
  },
};

function measureOurs(databaseUrl?: string): Promise<Results> {
  return withBuiltServer(databaseUrl, ({ admin: { url, token }, lab: { northbound }, pid }) =>
    runWorkload({ url, token, northbound, pid }),
  );
}
