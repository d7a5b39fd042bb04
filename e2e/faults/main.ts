import { randomInt } from 'node:crypto';

import { Command, InvalidArgumentError } from 'commander';

import { runFaults } from './run';
import type { Plan } from './schedule';

function wholeNumber(text: string) {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of up to nine digits.');
}

const plan = new Command('npm run test:faults --')
  .option('--seed <number>', 'decides the faults and the writes', wholeNumber, randomInt(1e9))
  .option('--seconds <number>', 'for how long new rounds of faults begin', wholeNumber, 600)
  .option('--standby', 'add a second server, which takes over')
  .option('--only <text>', 'keep the faults whose names hold this text')
  .parse()
  .opts<Plan>();

console.log(`Seed ${plan.seed}, ${plan.seconds} seconds`);
try {
  console.table(await runFaults(plan, console.log));
} catch (error) {
  console.error(`\n${(error as Error).message}`);
  process.exitCode = 1;
}
