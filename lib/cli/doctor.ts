import { Command, InvalidArgumentError } from 'commander';

import type { Check } from '@/lib/doctor/check';
import { examine } from '@/lib/doctor/examine';

import { outputOption, type OutputOptions, render, table } from './client/output';
import { addServerOptions, readSettings, serverOption } from './server-options';

type DoctorOptions = Parameters<typeof readSettings>[0] & OutputOptions & { patience: number };

export function doctorCommand(): Command {
  return addServerOptions(new Command('doctor'))
    .summary('check the database, OVN and the agents')
    .description(
      'Check the database, OVN and the agents, and say what to mend. It changes nothing. ' +
        'Give it the flags and variables of "serve", whether or not that is running.',
    )
    .addOption(
      serverOption('--patience <seconds>', 'how long to wait for an answer, or for what lags')
        .default(15)
        .argParser(seconds),
    )
    .addOption(outputOption())
    .action(async (options: DoctorOptions) => {
      const checks = await examine(readSettings(options), options.patience * 1000);
      const healthy = checks.every(({ state }) => state !== 'fault');
      const text = render(options.output, { healthy, checks }, () => table(checks.flatMap(rowsOf)));
      // A peer that never answered would keep the process alive.
      process.stdout.write(`${text}\n`, () => process.exit(healthy ? 0 : 1));
    });
}

function seconds(text: string): number {
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number of seconds.');
}

function rowsOf({ check, state, finding, mend }: Check): string[][] {
  const first = [state === 'ok' ? state : state.toUpperCase(), check, finding];
  return mend ? [first, ['', '', `Mend: ${mend}`]] : [first];
}
