import { Command } from 'commander';

import { readPrefixList } from '@/lib/formats/import/prefix-list';
import type { AddressGroup } from '@/lib/model/schemas/address-groups';
import type { Impact } from '@/lib/model/schemas/impact';
import { nameOf } from '@/lib/policy/name-of';

import { cloudOption, harmless, outputOption, print, signIn } from './client';
import { printWarnings } from './client/output';
import { dryRunOption, type Options as CommonOptions } from './clusters/options';
import { dryRunLines } from './clusters/present';
import { readInput } from './read-input';
import { awaitSwitches, waitOption, type WaitOptions } from './wait';

interface Options extends CommonOptions, WaitOptions {
  allowEmpty?: true;
}

const EXAMPLES = `
Example:
  curl -fsS -o drop.txt https://feeds.example.org/drop.txt && portcullis replace-addresses hostile drop.txt`;

export function replaceAddressesCommand(): Command {
  return new Command('replace-addresses')
    .description('make an address group, such as a block list, hold what a text file lists')
    .argument('<group>', 'an id, a name in your project, or project/name')
    .argument('<file>', 'a prefix a line, with comments after # or ; or - for standard input')
    .option('--allow-empty', 'empty the group if the file lists nothing')
    .addOption(dryRunOption())
    .addOption(waitOption().conflicts('dryRun'))
    .addOption(cloudOption())
    .addOption(outputOption())
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(reference: string, file: string, options: Options): Promise<void> {
  const source = file === '-' ? 'stdin' : file;
  const addresses = readPrefixList(source, await readInput(file));
  if (addresses.length === 0 && !options.allowEmpty) {
    throw new Error(`${source} lists no address. To empty the group, add --allow-empty.`);
  }
  const api = await signIn(options);
  const { id } = await api.resolve('address_group', reference);
  const path = `/v2.0/address-groups/${id}`;
  const { address_group: before } = await api.request<{ address_group: AddressGroup }>('GET', path);
  const { impact } = await api.request<{ impact?: Impact }>(
    'PUT',
    `${path}/replace_addresses?dry_run=${options.dryRun ?? false}`,
    { addresses },
  );

  const held = new Set(before.addresses);
  const added = addresses.filter((address) => !held.has(address)).length;
  const counts = { added, removed: held.size + added - addresses.length, total: addresses.length };
  const name = nameOf(before);
  const summary = `addressgroup/${name}: ${added} added, ${counts.removed} removed, ${counts.total} in all`;
  print(options.output, { id, name: before.name, ...counts, impact }, () =>
    [harmless(summary), ...dryRunLines(impact)].join('\n'),
  );
  if (options.wait === undefined) return;
  const subject = { kind: 'address_group', id } as const;
  printWarnings(await awaitSwitches(api, [{ name, subject }], options));
}
