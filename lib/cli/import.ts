import { createInterface } from 'node:readline/promises';

import { Command } from 'commander';

import { IMPORT_FORMATS } from '@/lib/formats/import/plan';
import type { ImportProgress, ImportSummary } from '@/lib/transfer/import/schema';
import {
  changesAnything,
  describeProgress,
  describeShortfall,
} from '@/lib/transfer/import/wording';

import {
  type ApiClient,
  cloudOption,
  type CloudOptions,
  harmless,
  outputOption,
  print,
  signIn,
  table,
} from './client';
import { impactLines } from './impact-lines';
import {
  checkPolicyOptions,
  importPolicy,
  type PolicyOptions,
  policyOptions,
} from './import-policy';
import { readInput } from './read-input';

interface Options extends CloudOptions, PolicyOptions {
  fold?: true;
  raiseQuota?: true;
  strict?: true;
}

export function importCommand(): Command {
  const command = new Command('import')
    .description('bring in security groups from OpenStack, AWS or a spreadsheet')
    .argument('<file>', 'JSON or CSV, or - for standard input; the format is detected')
    .option('-y, --yes', 'import without asking')
    .option('--dry-run', 'only show the preview')
    .option('--fold', 'fold rules that differ only in ports into port groups')
    .option('--replace', "remove the rules of the file's groups that it lacks")
    .option('--raise-quota', 'raise any quota that is too low (operators)')
    .option('--strict', 'import nothing if anything would be left out')
    .option('--group <name>', 'the security group, for a file that names none');
  for (const option of [...policyOptions(), cloudOption(), outputOption()])
    command.addOption(option);
  return command.action(runImport);
}

async function runImport(file: string, options: Options): Promise<void> {
  checkPolicyOptions(options);
  const content = await readInput(file);
  const client = await signIn(options);
  if (options.policy !== undefined) return importPolicy(client, content, options, confirmed);
  const run = (step: Record<string, unknown>): Promise<ImportSummary> =>
    upload(client, content, options, step);
  const show = (summary: ImportSummary, isDone: boolean): void =>
    print(options.output, summary, () => describe(summary, client.project.name, options, isDone));

  if (options.yes && !options.dryRun) return show(await run({}), true);
  const preview = await run({ dry_run: true });
  show(preview, false);
  if (!preview.impact) throw new Error('Nothing was imported: an operator can add --raise-quota.');
  if (options.dryRun || !changesAnything(preview)) return;
  if (!(await confirmed())) return console.error('Nothing was imported. To import, add --yes.');
  await run({ token: preview.impact.token });
  console.error('Imported.');
}

async function upload(
  client: ApiClient,
  content: Uint8Array,
  { fold, replace, raiseQuota, strict, group }: Options,
  step: Record<string, unknown>,
): Promise<ImportSummary> {
  const given = Object.entries({ fold, replace, raise_quota: raiseQuota, strict, group, ...step });
  const query = new URLSearchParams(
    given.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
  const showLine = (text: string): void => {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
  };
  const onProgress = (progress: unknown): void => {
    showLine(describeProgress(progress as ImportProgress));
  };
  return client
    .request<ImportSummary>('POST', `/api/v1/import?${query}`, content, { onProgress })
    .catch((error: Error) => {
      if (error.message.endsWith('as an operator policy.'))
        error.message += ' See --policy in --help.';
      throw error;
    })
    .finally(() => showLine(''));
}

async function confirmed(): Promise<boolean> {
  if (!process.stdin.isTTY || process.stdin.readableEnded) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Import? [y/N] ').finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim());
}

function describe(
  summary: ImportSummary,
  project: string,
  options: Options,
  isDone: boolean,
): string {
  const { format, groups, rules, fold, shortfalls, report, impact } = summary;
  const [create, remove] = isDone ? ['created', 'removed'] : ['to create', 'to remove'];
  const fresh = groups.filter((group) => group.is_new).length;
  const skipped = report.filter(({ level }) => level === 'skipped').length;
  const raised = options.raiseQuota ? (isDone ? ' It was raised.' : ' It will be raised.') : '';
  const folding = `${fold.before} rules into ${fold.after}, with ${fold.port_groups} port groups`;
  const sections = [
    [harmless(`From ${IMPORT_FORMATS[format]}, into project ${project}.`)],
    [
      table([
        ['GROUP', 'STATE', create.toUpperCase(), remove.toUpperCase(), 'KEPT, NOT IN FILE'],
        ...groups.map((group) => {
          const state = group.is_new ? 'new' : 'exists';
          return [group.name, state, group.create, group.remove, group.unlisted];
        }),
      ]),
    ],
    report.map(({ place, level, message }) => harmless(`${place}: ${level}: ${message}`)),
    impact ? impactLines(impact) : [],
    [
      `Groups: ${fresh} ${create}, ${groups.length - fresh} already present.`,
      `Rules: ${rules.create} ${create}, ${rules.remove} ${remove}, ${rules.present} already present.`,
      skipped > 0 && `Left out: ${skipped}, as listed above.`,
      fold.after < fold.before &&
        `${options.fold ? 'Folding makes' : '--fold would make'} ${folding}, and admits the same.`,
      rules.unlisted > 0 && '--replace would remove the rules that the file lacks.',
      ...shortfalls.map((shortfall) => describeShortfall(shortfall) + raised),
      !changesAnything(summary) && 'Nothing changes.',
    ],
  ];
  const texts = sections.map((lines) => lines.filter(Boolean).join('\n'));
  return texts.filter(Boolean).join('\n\n');
}
