import { Command } from 'commander';
import type { ShownProposal } from '@/lib/model/schemas/proposal';
import { OMISSIONS } from '@/lib/policy/traffic/propose';
import { cloudOption, type CloudOptions, harmless, signIn } from './client';

const EXAMPLES = `
Example:
  portcullis propose database > database.yaml
  portcullis diff -f database.yaml
  portcullis apply -f database.yaml`;

export function proposeCommand(): Command {
  return new Command('propose')
    .description('print a group as manifests, with the rules that its members in monitor mode need')
    .argument('<group>', "a security group's name or id")
    .option('--since <when>', 'a time, or an age such as 24h or 7d; all 30 days unless given')
    .addOption(cloudOption())
    .addHelpText('after', EXAMPLES)
    .action(async (group: string, { since, ...options }: CloudOptions & { since?: string }) => {
      const api = await signIn(options);
      const { id } = await api.resolve('security_group', group);
      const query = new URLSearchParams({
        manifests: 'true',
        ...(since !== undefined && { since }),
      });
      const proposal = await api.request<ShownProposal & { manifests: string }>(
        'GET',
        `/api/v1/security-groups/${id}/proposal?${query}`,
      );
      // As comments, so that the file carries its reasons into a review.
      const notes = notesOf(proposal).map((line) => `# ${harmless(line)}\n`);
      process.stdout.write(notes.join('') + proposal.manifests);
    });
}

function notesOf({
  rules,
  beyond,
  left_out,
  left_out_count,
  members,
  is_partial,
}: ShownProposal): string[] {
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
  const unlisted = left_out_count - left_out.length;
  return [
    ...(rules.length === 0 ? ['The recorded traffic needs no new rule.'] : []),
    ...section(
      'Adds:',
      rules.map((rule) => `${rule.text} (seen on ${rule.interfaces} of ${members} members)`),
    ),
    ...section(
      'Beyond what was seen:',
      rules.length > 0 && beyond.length === 0 ? ['No other peer or port'] : beyond,
    ),
    ...section('Left out:', [
      ...left_out.map(({ text, reason }) => `${text}. ${OMISSIONS[reason]}`),
      ...(unlisted > 0 ? [`and ${unlisted} more`] : []),
    ]),
    ...(is_partial ? ['There is more than fits in one proposal. Apply this, and ask again.'] : []),
  ];
}
