import { availableParallelism, cpus, loadavg } from 'node:os';

import { BENCHMARKS } from './benchmarks';
import { formatTable, isMissed } from './support/report';

const known = Object.keys(BENCHMARKS);
const named = process.argv.slice(2);
const unknown = named.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Name some of: ${known.join(', ')}.`);
  process.exit(2);
}

const machine = `${availableParallelism()} × ${cpus()[0]?.model}`;
console.log(`${machine}, Node.js ${process.versions.node}, load ${loadavg()[0]?.toFixed(1)}`);
for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
  if (named.length > 0 && !named.includes(name)) continue;
  console.log(`\n==> ${name}: ${benchmark.title}`);
  const figures = await benchmark.run();
  console.log(formatTable(figures));
  if (figures.some(isMissed)) process.exitCode = 1;
}
