import { availableParallelism, cpus, loadavg } from 'node:os';

import { Argument, Command, Option } from 'commander';

import { BENCHMARKS } from './benchmarks';
import { formatTable, isMissed } from './support/report';

const program = new Command('npm run bench --')
  .addArgument(new Argument('[names...]', 'by default, all').choices(Object.keys(BENCHMARKS)))
  .option('--peer <url>', "another server with Neutron's API, for `api` to measure beside ours")
  .option('--peer-nb <remote>', 'the northbound database that it writes')
  .addOption(
    new Option('--peer-token <token>', "a member's token, for an empty project").env('OS_TOKEN'),
  )
  .option('--peer-admin-token <token>', "an admin's token, to lift that project's quota")
  .option('--peer-pid <pid>', 'its first process, to measure its memory', Number)
  .parse();
const named = program.args;
const { peer: url, peerNb: northbound, peerToken: token, peerPid: pid } = program.opts();
const { peerAdminToken: adminToken } = program.opts();
if (url && !northbound) program.error('--peer needs --peer-nb.');
const peer = url ? { url, northbound, token, adminToken, pid } : undefined;

const machine = `${availableParallelism()} × ${cpus()[0]?.model}`;
console.log(`${machine}, Node.js ${process.versions.node}, load ${loadavg()[0]?.toFixed(1)}`);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n==> ${name}: ${benchmark.title}`);
  const figures = await benchmark.run({ peer });
  console.log(formatTable(figures));
  if (figures.some(isMissed)) process.exitCode = 1;
}
