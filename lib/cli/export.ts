import { Command, Option } from 'commander';

import { cloudOption, type CloudOptions, signIn } from './client';
import { harmlessLines } from './client/output';

export function exportCommand(): Command {
  const format = new Option('-o, --output <format>', 'manifests, or a spreadsheet of rules');
  return new Command('export')
    .description("print the project's groups and shares, to apply or import elsewhere")
    .addOption(format.choices(['yaml', 'csv']).default('yaml'))
    .option('--operator-policies', 'print the operator policies instead, as manifests (operators)')
    .addOption(cloudOption())
    .action(async (options: CloudOptions & { output: string; operatorPolicies?: true }) => {
      const { output, operatorPolicies } = options;
      if (operatorPolicies && output !== 'yaml')
        throw new Error('Operator policies are exported only as YAML.');
      const client = await signIn(options);
      const content = await client.request<Buffer>(
        'GET',
        operatorPolicies ? '/api/v1/export/operator-policies' : `/api/v1/export?format=${output}`,
      );
      const shown = (): string => harmlessLines(content.toString().replaceAll('\r\n', '\n'));
      process.stdout.write(process.stdout.isTTY ? shown() : content);
    });
}
