import { Command, InvalidArgumentError, Option } from 'commander';

import { type HostStatus, isInLine, openHost } from '@/lib/agent';
import { ChassisAgent } from '@/lib/agent/chassis';
import { describeChanges } from '@/lib/agent/describe-changes';
import { startLink } from '@/lib/agent/link';
import { startMetadata } from '@/lib/agent/metadata';
import { runProgram } from '@/lib/agent/run-program';
import { type Listener, parseListener } from '@/lib/formats/metadata-listener';

import { readAgentToken } from './agent-token';
import { harmless } from './client/output';
import { stateOption } from './state-option';
import { runUntilStopped } from './until-stopped';

interface AgentOptions {
  state: string;
  url?: string;
  tokenFile?: string;
  reEnrol?: boolean;
  local?: boolean;
  traffic: boolean;
  once?: boolean;
  metadataListen?: Listener[];
  metadataRequireTokens?: boolean;
}

const ENVIRONMENT_HELP = `
Environment:
  PORTCULLIS_AGENT_TOKEN  the host's token, in place of --token-file
  NODE_EXTRA_CA_CERTS     a file of further certificates to trust
  OVS_RUNDIR              where Open vSwitch keeps its sockets (default: /var/run/openvswitch)`;

export function agentCommand(): Command {
  return new Command('agent')
    .description(
      "keep this host's Open vSwitch in line with its PortSecurity objects, or serve its OVN chassis",
    )
    .addOption(stateOption().makeOptionMandatory())
    .addOption(
      new Option('--url <url>', "take this host's objects from a server").conflicts([
        'local',
        'once',
      ]),
    )
    .option('--token-file <file>', "a file that holds the host's token")
    .option('--re-enrol', "accept another host's token, another installation, or an older database")
    .option('--no-traffic', "do not record the guests' connections")
    .option('--local', 'enforce what the state folder holds, with no server')
    .option('--once', 'restore the flows and exit; fail unless every guard is in place')
    .addOption(
      new Option(
        '--metadata-listen <bridge=address:port[@namespace]>',
        "serve instance metadata to a bridge's guests; may be repeated",
      )
        .argParser(addListener)
        .conflicts('once'),
    )
    .option(
      '--metadata-require-tokens',
      'refuse reads with no token; cloud-init then needs a machine UUID that starts with "ec2"',
    )
    .addHelpText('after', ENVIRONMENT_HELP)
    .action((options: AgentOptions) => {
      const { url, local } = options;
      if (!url && !local) throw new Error('Give --url for a server, or --local to run with none.');
      if (url && !(/^https?:\/\//.test(url) && URL.canParse(url))) {
        throw new Error('--url must be an address such as https://portcullis.example.org.');
      }
      if (options.metadataRequireTokens && !options.metadataListen) {
        throw new Error('--metadata-require-tokens needs --metadata-listen.');
      }
      return options.once ? restoreOnce(options) : runAgent(options);
    });
}

function addListener(text: string, others: Listener[] = []): Listener[] {
  const parsed = parseListener(text, others);
  if (!parsed.ok) throw new InvalidArgumentError(parsed.message);
  return [...others, parsed.value];
}

async function restoreOnce({ state }: AgentOptions): Promise<void> {
  const host = openHost({ stateDir: state });
  const status = await host.reconcile().finally(() => host.close());
  log(describeChanges(undefined, status));
  if (!isInLine(status)) throw new Error('The guards are not in place.');
  if (status.gaps.length > 0)
    throw new Error(`The guards are not in place. ${status.gaps.join(' ')}`);
}

function runAgent(options: AgentOptions): Promise<never> {
  const { state, url, tokenFile, reEnrol, traffic: isWatching } = options;
  const say = (message: string): void => log([message]);
  return runUntilStopped(async (onShutdown) => {
    const host = openHost({ stateDir: state });
    onShutdown(() => host.close());
    let previous: HostStatus | undefined;
    let isReady = false;
    host.onChange((status) => {
      log(describeChanges(previous, status));
      previous = status;
      if (isReady || !isInLine(status)) return;
      isReady = true;
      announceReady(status);
    });
    // The stored guards come first: they must not wait for a server, or for a token.
    await host.follow();
    const metadata = await startMetadata(host, {
      listeners: options.metadataListen ?? [],
      requiresTokens: options.metadataRequireTokens ?? false,
      say,
    });
    onShutdown(() => metadata.close());
    if (!url) return;
    const chassis = await ChassisAgent.start({ stateDir: state, isWatching, say });
    onShutdown(() => chassis.close());
    const link = await startLink(host, {
      url: url.replace(/\/+$/, ''),
      stateDir: state,
      readToken: () => readAgentToken(tokenFile),
      reEnrol,
      chassis,
      isWatching,
      say,
    });
    onShutdown(() => link.close());
  });
}

/** Under systemd, units that are ordered after the agent wait for this. */
function announceReady({ gaps, objects }: HostStatus): void {
  const isWhole =
    gaps.length === 0 && objects.every(({ state }) => state !== 'failed' && state !== 'overridden');
  const guards = isWhole ? ': the guards are in place.' : ', but some guards are not working.';
  log([[`The agent is ready${guards}`, ...gaps].join(' ')]);
  if (!process.env.NOTIFY_SOCKET) return;
  runProgram('systemd-notify', ['--ready']).catch(({ message }: Error) => log([message]));
}

function log(lines: readonly string[]): void {
  for (const line of lines) console.log(harmless(line));
}
