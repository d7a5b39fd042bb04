import { Option } from 'commander';

export function stateOption(): Option {
  const description = 'the folder that holds what this host enforces';
  return new Option('--state <dir>', description).env('PORTCULLIS_STATE');
}
