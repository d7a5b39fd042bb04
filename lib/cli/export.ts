import { Command, Option } from 'commander';

import { cloudOption, type CloudOptions, signIn } from './client';
import { harmlessLines } from './client/output';

export function exportCommand(): Command {
  const format = new Option('-o, --output <format>', 'manifests, or a spreadsheet of rules');
  return new Command('export')
    .description("print the project's groups and shares, to apply or import elsewhere")
    .addOption(format.choices(['yaml', 'csv']).default('yaml'))
    .addOption(cloudOption())
    .action(async (options: CloudOptions & { output: string }) => {
      const client = await signIn(options);
      const content = await client.request<Buffer>(
        'GET',
        `/api/v1/export?format=${options.output}`,
      );
      const shown = (): string => harmlessLines(content.toString().replaceAll('\r\n', '\n'));
      process.stdout.write(process.stdout.isTTY ? shown() : content);
    });
}
