import { type Command, Option } from 'commander';

export interface SetOptions {
  set?: string;
  prune?: true;
}

export function recursiveOption(): Option {
  return new Option('-R, --recursive', "read the folders' subfolders too");
}

export function fileOption(): Option {
  const help = 'a YAML or JSON file, a folder of them, or - for standard input; may be repeated';
  return new Option('-f, --filename <path...>', help);
}

export function addSetOptions(command: Command): Command {
  const set = new Option(
    '--set <name>',
    'remember the groups and shares that are created as a set',
  );
  const prune = new Option('--prune', 'delete what the set created, and the files no longer hold');
  return command.addOption(set.conflicts('local')).addOption(prune.conflicts('local'));
}
