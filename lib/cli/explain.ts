import { Command, Option } from 'commander';

import { readEnds } from '@/lib/explain/ends';
import type { CheckReply, ExplainReply } from '@/lib/explain/schema';
import { sentenceText } from '@/lib/policy/describe-rule';
import { describeSuggestion } from '@/lib/policy/explain/suggest';

import {
  cloudOption,
  type CloudOptions,
  harmless,
  outputOption,
  type OutputOptions,
  print,
  signIn,
  table,
} from './client';

interface ExplainOptions extends CloudOptions, OutputOptions {
  protocol: string;
  port?: string;
  icmpType?: string;
  icmpCode?: string;
  ethertype?: string;
  trace: boolean;
}

const EXAMPLES = `
Examples:
  portcullis explain 203.0.113.9 web-1 --port 443
  portcullis explain app-1 db-1 --port 5432
  portcullis explain web-1 2001:db8::53 --protocol icmp`;

const AGREEMENTS = {
  agrees: 'Switch agrees',
  disagrees: 'SWITCH DISAGREES',
  not_enforced_yet: 'Not enforced yet',
  unavailable: 'Switch not asked',
};

export function explainCommand(): Command {
  return new Command('explain')
    .description('say whether one end can talk to another, and why')
    .argument('<from>', "the sender: an interface's name or id, or an address")
    .argument('<to>', 'the receiver, likewise')
    .option('--protocol <protocol>', 'a name or a number', 'tcp')
    .option('--port <port>', 'the destination port, or a service name')
    .option('--icmp-type <type>', 'a name or a number; echo-request unless given')
    .option('--icmp-code <code>', '0 unless given')
    .addOption(new Option('--ethertype <family>', 'between interfaces').choices(['IPv4', 'IPv6']))
    .option('--no-trace', 'do not ask the switch')
    .addOption(outputOption())
    .addOption(cloudOption())
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(from: string, to: string, options: ExplainOptions): Promise<void> {
  const { protocol, port, icmpType: icmp_type, icmpCode: icmp_code, ethertype, trace } = options;
  const api = await signIn(options);
  const ends = await readEnds({ from, to }, (reference) => api.resolve('interface', reference));
  const question = { ...ends, protocol, port, icmp_type, icmp_code, ethertype, trace };
  const reply = await api.request<ExplainReply>('POST', '/api/v1/explain', question);
  print(options.output, reply, () =>
    [harmless(reply.summary), ...reply.checks.map(describeCheck)].join('\n\n'),
  );
}

function describeCheck(check: CheckReply): string {
  const { replies, switch: answer } = check;
  const inGroup = (rule: CheckReply['rules'][number]): string =>
    `${rule.text} (in ${rule.security_group_name ?? `operator policy ${rule.operator_policy_name}`})`;
  const rows = [
    [{ allow: 'Allowed', drop: 'Dropped', unknown: 'Unknown' }[check.verdict], check.message],
    ...(check.passed_by ? [['Passed by', inGroup(check.passed_by)]] : []),
    ...check.rules.map((rule) => ['Rule', inGroup(rule)]),
    ...check.overridden_rules.map((rule) => ['Overridden', inGroup(rule)]),
    ...check.nearest_misses.map((miss) => ['Near miss', `${inGroup(miss)}. ${miss.message}`]),
    ...suggestionRows(check.suggested_rule),
    ...(replies ? [['Replies', replies.message], ...suggestionRows(replies.suggested_rule)] : []),
    ...check.caveats.map((caveat) => ['Note', caveat]),
    ...(answer ? [[AGREEMENTS[answer.agreement], answer.message]] : []),
  ];
  const heading = `${harmless(check.port_name)}, ${check.direction}`;
  return `${heading}\n${table(rows.map((row) => ['', ...row]))}`;
}

function suggestionRows(rule: CheckReply['suggested_rule']): string[][] {
  if (!rule) return [];
  const remotes = { port_group_id: null, remote_group_id: null, remote_address_group_id: null };
  const sentence = describeSuggestion({ ...rule, ...remotes });
  return [['Rule to add', `${sentenceText(sentence)} (${rule.direction})`]];
}
