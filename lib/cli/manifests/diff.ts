import { Command } from 'commander';

import type { Difference } from '@/lib/model/schemas/manifests';

import {
  cloudOption,
  type CloudOptions,
  harmless,
  outputOption,
  type OutputOptions,
  print,
  signIn,
} from '../client';
import { harmlessLines } from '../client/output';
import { impactLines } from '../impact-lines';
import { asText, type FolderOptions, readManifestFiles } from '../read-files';
import { addSetOptions, fileOption, recursiveOption, type SetOptions } from './options';

type Options = CloudOptions &
  OutputOptions &
  SetOptions &
  FolderOptions & { filename: string[]; host?: string };

/** As `diff` has them, so that a pipeline can tell drift from a broken file. */
const EXIT = { same: 0, different: 1, failed: 2 };

export function diffCommand(): Command {
  return addSetOptions(new Command('diff'))
    .description('say what an apply would open and close; exit 0 if nothing differs, 1 if so')
    .addOption(fileOption().makeOptionMandatory())
    .addOption(recursiveOption())
    .option('--host <name>', 'the host that PortSecurity objects are on')
    .addOption(cloudOption())
    .addOption(outputOption())
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.failed))
    .action(async (options: Options) => {
      process.exitCode = await diff(options).catch((error: Error) => {
        console.error(`portcullis: ${harmlessLines(error.message)}`);
        return EXIT.failed;
      });
    });
}

async function diff({
  filename,
  host,
  set,
  prune,
  recursive,
  ...options
}: Options): Promise<number> {
  const files = (await readManifestFiles(filename, { recursive, prune })).map(asText);
  const client = await signIn(options);
  const input = { files, host, set, prune };
  const difference = await client.request<Difference>('POST', '/api/v1/diff', input);
  print(options.output, difference, () => describe(difference));
  return difference.changes.length > 0 ? EXIT.different : EXIT.same;
}

function describe({ changes, impact }: Difference): string {
  if (changes.length === 0) return 'Nothing differs.';
  const objects = changes.flatMap(({ kind, name, result, details = [], warning }) => [
    `${kind.toLowerCase()}/${name} would be ${result}`,
    ...details.map((detail) => `  ${detail}`),
    ...(warning ? [`  Warning: ${warning}`] : []),
  ]);
  const effects = impactLines(impact);
  const traffic = effects.length > 0 ? effects : ['No interface admits or sends anything else.'];
  return [...objects.map(harmless), '', ...traffic].join('\n');
}
