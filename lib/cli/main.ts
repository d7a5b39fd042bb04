import { Command } from 'commander';

import { version } from '@/package.json';

import { harmlessLines } from './client/output';

/** Loaded on demand, so that a host's commands never wait for the server's database and panel. */
const COMMANDS: Record<string, () => Promise<Command>> = {
  serve: async () => (await import('./serve')).serveCommand(),
  'reset-admin-password': async () =>
    (await import('./reset-admin-password')).resetAdminPasswordCommand(),
  backup: async () => (await import('./backup')).backupCommand(),
  restore: async () => (await import('./backup')).restoreCommand(),
  doctor: async () => (await import('./doctor')).doctorCommand(),
  demo: async () => (await import('./demo')).demoCommand(),
  agent: async () => (await import('./agent')).agentCommand(),
  apply: async () => (await import('./manifests/commands')).applyCommand(),
  cluster: async () => (await import('./clusters/commands')).clusterCommand(),
  diff: async () => (await import('./manifests/diff')).diffCommand(),
  get: async () => (await import('./manifests/commands')).getCommand(),
  describe: async () => (await import('./manifests/commands')).describeCommand(),
  delete: async () => (await import('./manifests/commands')).deleteCommand(),
  release: async () => (await import('./manifests/commands')).releaseCommand(),
  import: async () => (await import('./import')).importCommand(),
  export: async () => (await import('./export')).exportCommand(),
  quarantine: async () => (await import('./quarantine')).quarantineCommand(),
  'replace-addresses': async () => (await import('./block-list')).replaceAddressesCommand(),
  explain: async () => (await import('./explain')).explainCommand(),
  traffic: async () => (await import('./traffic')).trafficCommand(),
  propose: async () => (await import('./propose')).proposeCommand(),
};

const program = new Command('portcullis')
  .description('Security groups and port groups for OVN and Open vSwitch')
  .version(version);

try {
  const all = Object.entries(COMMANDS);
  const named = all.filter(([name]) => name === process.argv[2]);
  // Help, and the hint after a mistyped name, need them all.
  for (const [, load] of named.length > 0 ? named : all) program.addCommand(await load());
  await program.parseAsync();
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  console.error(`portcullis: ${harmlessLines(message)}`);
  process.exitCode = 1;
}
