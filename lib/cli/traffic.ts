import { Command, Option } from 'commander';
import { relativeTime } from '@/lib/formats/relative-time';
import { describeDecider, describeGap, endsOf } from '@/lib/formats/traffic-wording';
import type { GroupUse, TrafficMap } from '@/lib/model/schemas/traffic';
import { VERDICTS } from '@/lib/policy/traffic/conversation';
import type { TrafficList } from '@/lib/traffic/pages';
import {
  type ApiClient,
  cloudOption,
  type CloudOptions,
  harmless,
  print,
  signIn,
  table,
} from './client';
import { harmlessLines, type OutputFormat } from './client/output';

interface TrafficOptions extends CloudOptions {
  by: 'connection' | 'group' | 'rule';
  output: OutputFormat | 'csv';
  interface?: string;
  group?: string;
  verdict?: string;
  direction?: string;
  protocol?: string;
  port?: string;
  peer?: string;
  since?: string;
  limit?: string;
}

const EXAMPLES = `
Examples:
  portcullis traffic --verdict dropped --since 15m
  portcullis traffic --interface db-1 --port 5432 -o csv
  portcullis traffic --by group
  portcullis traffic --by rule --group database`;

const GAPS_TOLD = 10;

export function trafficCommand(): Command {
  return new Command('traffic')
    .description('list the connections that were allowed and dropped')
    .addOption(
      new Option('--by <what>', 'what a line stands for')
        .choices(['connection', 'group', 'rule'])
        .default('connection'),
    )
    .option('--interface <interface>', 'a name or an id')
    .option('--group <group>', "a security group's name or id")
    .addOption(new Option('--verdict <verdict>').choices(VERDICTS))
    .addOption(new Option('--direction <direction>').choices(['ingress', 'egress']))
    .option('--protocol <protocol>', 'a name or a number')
    .option('--port <port>', 'the destination port, or a service name')
    .option('--peer <address>', 'an address or a prefix')
    .option('--since <when>', 'a time, or an age such as 15m, 24h or 7d')
    .option('--limit <count>', 'how many of the most recent; 1000 unless given, and all as CSV')
    .addOption(
      new Option('-o, --output <format>', 'how to print')
        .choices(['table', 'json', 'yaml', 'csv'])
        .default('table'),
    )
    .addOption(cloudOption())
    .addHelpText('after', EXAMPLES)
    .action(run);
}

async function run(options: TrafficOptions): Promise<void> {
  const { by, output } = options;
  if (output === 'csv' && by !== 'connection')
    throw new Error(`-o csv does not go with --by ${by}.`);
  const api = await signIn(options);
  const query = await queryOf(api, options);

  if (output === 'csv') {
    const content = await api.request<Buffer>('GET', `/api/v1/traffic?${query}&format=csv`);
    return void process.stdout.write(
      process.stdout.isTTY ? harmlessLines(content.toString().replaceAll('\r\n', '\n')) : content,
    );
  }
  if (by === 'rule') return printUse(api, query, output);
  if (by === 'group')
    return printMap(await api.request('GET', `/api/v1/traffic/map?${query}`), output);
  printConnections(await api.request('GET', `/api/v1/traffic?${query}&order=last_seen`), output);
}

async function queryOf(api: ApiClient, options: TrafficOptions): Promise<URLSearchParams> {
  const { verdict, direction, protocol, port, peer: remote_ip, since, limit } = options;
  const idOf = async (
    kind: 'interface' | 'security_group',
    reference?: string,
  ): Promise<string | undefined> =>
    reference === undefined ? undefined : (await api.resolve(kind, reference)).id;
  const given = {
    interface_id: await idOf('interface', options.interface),
    security_group_id: await idOf('security_group', options.group),
    verdict,
    direction,
    protocol,
    port,
    remote_ip,
    since,
    limit,
  };
  return new URLSearchParams(
    Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}

function printConnections(reply: TrafficList, output: OutputFormat): void {
  const { traffic, gaps } = reply;
  const rows = traffic.map((row) => [
    row.decided_by ? `${row.verdict} by ${describeDecider(row.decided_by)}` : row.verdict,
    ...endsOf(row),
    row.service,
    `${row.interface_name} ${row.direction}`,
    row.connections,
    ageOf(row.last_seen),
  ]);
  const headings = ['VERDICT', 'FROM', 'TO', 'SERVICE', 'AT', 'CONNECTIONS', 'LAST SEEN'];
  print(output, reply, () =>
    rows.length > 0 ? table([headings, ...rows]) : 'No traffic was recorded.',
  );
  if (output !== 'table') return;

  if (reply.has_more) console.error('There is older traffic. Raise --limit, or use -o csv.');
  for (const gap of gaps.slice(0, GAPS_TOLD))
    console.error(
      harmless(`${gap.interface_name}: ${describeGap(gap)} from ${gap.from} to ${gap.to}`),
    );
  if (gaps.length > GAPS_TOLD || reply.has_more_gaps)
    console.error('There are more gaps. Use -o json, or ask for one interface.');
}

function printMap(map: TrafficMap, output: OutputFormat): void {
  const rows = map.links.map((link) => [
    link.verdict,
    link.from.name,
    link.to.name,
    link.connections,
    link.services.join(', '),
  ]);
  print(output, map, () => table([['VERDICT', 'FROM', 'TO', 'CONNECTIONS', 'SERVICES'], ...rows]));
  if (map.is_partial) console.error('This sums up the most recent traffic only.');
}

async function printUse(
  api: ApiClient,
  query: URLSearchParams,
  output: OutputFormat,
): Promise<void> {
  const id = query.get('security_group_id');
  if (!id || query.size > 1) throw new Error('--by rule needs --group, and takes no other filter.');
  const use = await api.request<GroupUse>('GET', `/api/v1/security-groups/${id}/use`);
  const rows = use.rules.map((rule) => [
    rule.text,
    rule.connections,
    rule.alone,
    rule.last_used ? ageOf(rule.last_used) : 'not seen',
  ]);
  const watched = `Each member was watched for at least ${Math.floor(use.watched * 100)}% of the last 30 days.`;
  print(
    output,
    use,
    () => `${table([['RULE', 'CONNECTIONS', 'ALONE', 'LAST USED'], ...rows])}\n\n${watched}`,
  );
}

function ageOf(time: string): string {
  return relativeTime(new Date(time), Date.now());
}
