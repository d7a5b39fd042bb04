import { startPostgres } from '@/e2e/support/postgres';

import { type Benchmark, type Figure, ratio } from '../support/benchmark';
import { withBuiltServer } from '../support/built-server';
import { median } from '../support/measure';
import { type Results, runWorkload } from './workload';

/** How many times less than Neutron 21 each should take. */
const WORK: Record<keyof Results, { label: string; unit: string; times: number }> = {
  rule: { label: 'Create 1 rule', unit: 'ms', times: 3 },
  port: { label: 'Create an interface with a group', unit: 'ms', times: 10 },
  bulk: { label: 'Create 100 rules in one call', unit: 'ms', times: 90 },
  list: { label: 'List 1,000 rules', unit: 'ms', times: 10 },
  open: { label: 'Open one more port in 100 groups', unit: 'ms', times: 70 },
  memory: { label: 'Server memory afterwards', unit: 'MiB', times: 1.5 },
};

export const api: Benchmark = {
  title: "Neutron's API, from the request to the northbound database",
  async run({ peer }) {
    // Over a Unix socket, as the peer reaches its database.
    const postgres = await startPostgres({ durable: true, onSocket: true });
    const rounds: Results[] = [];
    const round = async (): Promise<unknown> =>
      rounds.push(await measureOurs(await postgres.createDatabase()));
    let embedded: Results, theirs: Results | undefined;
    try {
      // Ours is over in seconds, so one busy spell of the machine could colour a whole round.
      await round();
      embedded = await measureOurs();
      await round();
      theirs = peer && (await runWorkload(peer));
      await round();
    } finally {
      await postgres.stop();
    }

    return (Object.keys(WORK) as (keyof Results)[]).flatMap((work): Figure[] => {
      const { label, unit, times } = WORK[work];
      const own = median(rounds.map((each) => each[work] ?? NaN));
      const [inProcess = NaN, other] = [embedded[work], theirs?.[work]];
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
  return withBuiltServer(databaseUrl, async ({ admin, lab: { northbound }, pid }) => {
    const { url, token } = await admin.addAccount();
    return runWorkload({ url, token, adminToken: admin.token, northbound, pid });
  });
}
