import { Command, Option } from 'commander';

import type { Impact } from '@/lib/model/schemas/impact';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { nameOf } from '@/lib/policy/name-of';

import { cloudOption, harmless, outputOption, print, signIn } from './client';
import { printWarnings } from './client/output';
import { dryRunOption, type Options as CommonOptions } from './clusters/options';
import { dryRunLines } from './clusters/present';
import { awaitSwitches, waitOption, type WaitOptions } from './wait';

interface Options extends CommonOptions, WaitOptions {
  reason?: string;
  allow?: string[];
  lift?: true;
}

const EXAMPLES = `
Examples:
  portcullis quarantine shop/web-1 --reason "It scans its neighbours" --allow 10.9.0.7 --wait
  portcullis quarantine shop/web-1 --lift`;

export function quarantineCommand(): Command {
  return new Command('quarantine')
    .description('stop all traffic of an interface, or lift that (operators)')
    .argument('<interface>', 'an id, a name in your project, or project/name')
    .option('--reason <text>', "why; the project's members read it")
    .option('--allow <cidr...>', 'forensic sources that may still connect to it')
    .addOption(new Option('--lift', 'restore what was there').conflicts(['reason', 'allow']))
    .addOption(dryRunOption())
    .addOption(waitOption().conflicts('dryRun'))
    .addOption(cloudOption())
    .addOption(outputOption())
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(reference: string, options: Options): Promise<void> {
  const { reason, lift, dryRun = false, output } = options;
  if (!lift && reason === undefined) throw new Error('Say why with --reason, or give --lift.');
  const allow = options.allow?.flatMap((list) => list.split(',').map((entry) => entry.trim()));
  const api = await signIn(options);
  const found = await api.resolve('interface', reference);
  const { id } = found;
  const path = `/api/v1/interfaces/${id}/quarantine?dry_run=${dryRun}`;
  const { port } = await api.request<{ port: Interface }>('GET', `/v2.0/ports/${id}`);
  const reply = await (lift
    ? api.request<{ impact: Impact }>('DELETE', path)
    : api.request<{ impact: Impact }>('PUT', path, { reason, allow }));
  if (dryRun) return print(output, reply, () => dryRunLines(reply.impact).join('\n').trimStart());

  const name = nameOf(found);
  const change = !lift ? 'quarantined' : port.quarantine ? 'released' : 'was not in quarantine';
  print(output, { id, name: found.name, change }, () => harmless(`interface/${name} ${change}`));
  // Until its groups are enforced too, others may still trust its addresses.
  const groups = port.security_groups.map((group) => ({
    name: `Security group ${group}`,
    subject: { kind: 'security_group', id: group } as const,
  }));
  const own = { name, subject: { kind: 'interface', id } as const };
  printWarnings(await awaitSwitches(api, options.wait ? [own, ...groups] : [own], options));
}
