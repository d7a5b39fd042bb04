import { type Command, InvalidArgumentError, Option } from 'commander';

import { PORT_MODES, TARGET_TYPES } from '@/lib/balancers/settings';

import type { CloudOptions, OutputOptions } from '../client';

export interface Options extends CloudOptions, OutputOptions {
  dryRun?: boolean;
}

export function dryRunOption(condition = ''): Option {
  return new Option('--dry-run', `${condition}change nothing, and print what would open and close`);
}

export function nodesOption(): Option {
  return listOption('--nodes <interfaces>', "the nodes' interfaces, by id or name, with commas");
}

/** The controller's flags. A switch takes `=true` or `=false`, as it does there. */
function settingOptions(): Option[] {
  return [
    new Option('--description <text>', 'a note on the cluster'),
    switchOption('--enable-backend-security-group', 'share one backend group (default: true)'),
    listOption('--backend-security-group <groups>', "your own backend groups; '' has one made"),
    listOption(
      '--default-backend-security-groups <groups>',
      "the two above: '', disabled, or groups",
    ),
    switchOption(
      '--enable-manage-backend-security-group-rules',
      'also write backend rules for balancers that name their own groups (default: false)',
    ),
    new Option(
      '--backend-port-mode <mode>',
      'which backend ports to open (default: range)',
    ).choices(PORT_MODES),
    switchOption('--disable-restricted-sg-rules', 'open every port: the mode unrestricted'),
    new Option('--backend-traffic-port-ranges <ranges>', 'open these ports: the mode fixed'),
    new Option(
      '--default-target-type <type>',
      'where no annotation says (default: instance)',
    ).choices(TARGET_TYPES),
  ];
}

export function addSettingOptions(command: Command): Command {
  for (const option of settingOptions()) command.addOption(option);
  return command;
}

/** The flags that were given, under the API's names. */
export function settingsOf(command: Command): Record<string, unknown> {
  const fields = [...settingOptions(), nodesOption()].map((option) => [
    option
      .name()
      .replaceAll('-', '_')
      .replace(/^backend_security_group$/, '$&s'),
    command.getOptionValue(option.attributeName()),
  ]);
  return Object.fromEntries(fields);
}

function switchOption(flag: string, help: string): Option {
  return new Option(`${flag} [boolean]`, help).preset('true').argParser((text) => {
    if (/^(true|t|1)$/i.test(text)) return true;
    if (/^(false|f|0)$/i.test(text)) return false;
    throw new InvalidArgumentError('It is true or false.');
  });
}

function listOption(flags: string, help: string): Option {
  return new Option(flags, help).argParser((text, earlier: string[] = []) => [
    ...earlier,
    ...text.split(',').flatMap((entry) => entry.trim() || []),
  ]);
}
