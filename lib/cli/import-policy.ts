import { Option } from 'commander';

import type { PolicyImportSummary } from '@/lib/transfer/import/policy-schema';

import { type ApiClient, harmless, type OutputOptions, print, table } from './client';
import { impactLines } from './impact-lines';

export interface PolicyOptions extends OutputOptions {
  policy?: string;
  priority?: string;
  project?: string;
  allowAsPass?: true;
  group?: string;
  replace?: true;
  yes?: true;
  dryRun?: true;
}

export function policyOptions(): Option[] {
  return [
    new Option(
      '--policy <name>',
      'import a spreadsheet of ordered rows as this operator policy; takes --group and --replace',
    ).conflicts(['fold', 'raiseQuota']),
    new Option('--priority <number>', 'with --policy: the lowest is tried first'),
    new Option('--project <name>', "with --policy: the project that it binds, or '*' for all"),
    new Option('--allow-as-pass', 'with --policy: leave what rows allow to the security groups'),
  ];
}

export function checkPolicyOptions({
  policy,
  priority,
  project,
  allowAsPass,
}: PolicyOptions): void {
  if (policy === undefined && (priority ?? project ?? allowAsPass) !== undefined) {
    throw new Error('--priority, --project and --allow-as-pass need --policy.');
  }
  if (policy !== undefined && (priority === undefined || project === undefined)) {
    throw new Error("--policy needs --priority, and --project with a project's name or '*'.");
  }
}

export async function importPolicy(
  client: ApiClient,
  content: Uint8Array,
  options: PolicyOptions,
  confirmed: () => Promise<boolean>,
): Promise<void> {
  const { policy: name, priority, project, group, replace, allowAsPass: allow_as_pass } = options;
  const run = (step: object): Promise<PolicyImportSummary> => {
    const given = Object.entries({
      name,
      priority,
      project,
      group,
      replace,
      allow_as_pass,
      ...step,
    });
    const query = new URLSearchParams(
      given.flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]])),
    );
    return client.request('POST', `/api/v1/import/policy?${query}`, content);
  };
  const show = (summary: PolicyImportSummary, verb: string): void =>
    print(options.output, summary, () => describe(summary, `operatorpolicy/${name} ${verb}`));

  if (options.yes && !options.dryRun) return show(await run({}), 'is');
  const preview = await run({ dry_run: true });
  show(preview, 'would be');
  if (!preview.impact) throw new Error('Nothing was imported: a policy needs all its rows.');
  if (options.dryRun || preview.result === 'unchanged') return;
  if (!(await confirmed())) return console.error('Nothing was imported. To import, add --yes.');
  await run({ token: preview.impact.token });
  console.error('Imported.');
}

function describe(
  { result, rules, details, report, impact }: PolicyImportSummary,
  start: string,
): string {
  const sections = [
    [
      table([
        ['ORDER', 'FROM', 'RULE'],
        ...rules.map(({ place, text }, at) => [at + 1, place, text]),
      ]),
    ],
    details.map(harmless),
    report.map(({ place, level, message }) =>
      harmless(`${place}: ${level === 'skipped' ? 'error' : level}: ${message}`),
    ),
    impact ? impactLines(impact) : [],
    [harmless(`${start} ${result}`)],
  ];
  return sections
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
