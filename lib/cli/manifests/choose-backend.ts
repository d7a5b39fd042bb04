import { type Command, Option } from 'commander';

import { cloudOption, type CloudOptions, signIn } from '../client';
import { stateOption } from '../state-option';
import type { WaitOptions } from '../wait';
import type { Backend } from './backend';
import { localBackend } from './local-backend';
import type { SetOptions } from './options';
import { serverBackend } from './server-backend';

export interface BackendOptions extends CloudOptions, SetOptions, WaitOptions {
  host?: string;
  local?: boolean;
  state?: string;
}

export function addBackendOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--host <name>', 'the host that PortSecurity objects are on').conflicts('local'),
    )
    .addOption(cloudOption())
    .addOption(new Option('--local', "act on this host's Open vSwitch, with no server"))
    .addOption(stateOption());
}

export async function withBackend<Result>(
  options: BackendOptions,
  work: (backend: Backend) => Promise<Result>,
): Promise<Result> {
  const backend = await chooseBackend(options);
  return work(backend).finally(() => backend.close());
}

async function chooseBackend(options: BackendOptions): Promise<Backend> {
  const { local, state, host, set, prune, wait } = options;
  if (!local) return serverBackend(await signIn(options), { host, set, prune, wait });
  if (!state) throw new Error('Give --local and --state DIR to act on this host.');
  return localBackend(state);
}
