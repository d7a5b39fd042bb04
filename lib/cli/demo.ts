import path from 'node:path';
import { rm } from 'node:fs/promises';
import { Command, Option } from 'commander';
import { lockDirectory } from '@/lib/db/directory-lock';
import { DEMO_ACCOUNTS } from '@/lib/demo/accounts';
import { addChassisHost } from '@/lib/demo/chassis';
import { DemoGuests } from '@/lib/demo/guests';
import { DEMO_HOST, startDemoAgent, startOvsHost } from '@/lib/demo/ovs-host';
import { DEMO_SWITCH, startRack } from '@/lib/demo/rack';
import { loadSampleData } from '@/lib/demo/sample-data';
import { sendBetween } from '@/lib/demo/send-packet';
import { startTalking } from '@/lib/demo/talk';
import { addUnmanagedSwitch, byPortNames } from '@/lib/demo/unmanaged-switch';
import { type Guest, type Lab, labUnavailableReason, startLab } from '@/lib/lab';
import { DEFAULT_LIMITS } from '@/lib/model/limits';
import type { Settings } from '@/lib/model/settings';
import { currentRuntime } from '@/lib/runtime';
import { listeningNotice, type OnShutdown, startServer } from '@/lib/server/start-server';
import { addListenOptions, type ListenOptions } from './server-options';
import { runUntilStopped } from './until-stopped';

interface DemoOptions extends ListenOptions {
  reset?: boolean;
  dev?: boolean;
}

const LOOPBACK = /^(localhost|::1|127(\.\d+){3})$/;

export function demoCommand(): Command {
  // The demo lets anyone in, so it must never open real data: it reads neither PORTCULLIS_DATA
  // nor DATABASE_URL, and keeps to a folder of its own inside the one it is given.
  return addListenOptions(new Command('demo'))
    .description('run the panel with sample data, on a private OVN lab')
    .option('--data <dir>', "keep the demo's data in <dir>/demo", '.portcullis')
    .option('--reset', 'return to the sample data')
    .addOption(new Option('--dev', 'serve the panel from source, with hot reload').hideHelp())
    .action((options: DemoOptions) =>
      runUntilStopped((onShutdown) => runDemo(options, onShutdown)),
    );
}

async function runDemo(options: DemoOptions, onShutdown: OnShutdown): Promise<void> {
  const dataDir = path.resolve(options.data, 'demo');
  if (options.reset) await forgetData(dataDir);

  console.log('==> Starting the lab: OVN and Open vSwitch in private namespaces');
  const { lab, labProblem } = await tryLab(onShutdown);
  const rack = lab && (await startRack());
  onShutdown(() => rack?.stop());
  const host = lab && (await startOvsHost());
  onShutdown(() => host?.stop());
  let guests: DemoGuests | undefined;
  const unmanaged = lab ? await addUnmanagedSwitch(lab) : [];
  const allGuests = (): Guest[] => [...(guests?.list() ?? []), ...unmanaged];
  const settings: Settings = {
    host: options.host,
    port: options.port,
    dataDir,
    ovn: lab && { northbound: lab.northbound, southbound: lab.southbound, overwrite: false },
    limits: DEFAULT_LIMITS,
    logLevel: 'warn',
    demo: {
      accounts: DEMO_ACCOUNTS,
      labProblem,
      sendPacket:
        lab &&
        (async (packet) => sendBetween(allGuests(), await byPortNames(currentRuntime(), packet))),
    },
  };

  console.log('==> Opening the database');
  const url = await startServer(settings, {
    dev: options.dev,
    onShutdown,
    async prepare(runtime) {
      await loadSampleData(runtime, {
        hasLab: lab !== undefined,
        onStart: () => console.log('==> Loading the sample data'),
      });
      if (lab && host && rack) {
        console.log('==> Plugging in the guests');
        await addChassisHost(runtime, lab.chassis);
        guests = new DemoGuests(runtime, { ovn: lab, host, rack });
        onShutdown(() => guests?.close());
        await guests.start();
      }
      console.log('==> Starting the panel');
    },
  });

  const machines = [
    [lab, lab?.chassis],
    [host, DEMO_HOST],
    [rack, DEMO_SWITCH],
  ] as const;
  for (const [machine, name] of machines) {
    const agent =
      machine && name ? await startDemoAgent(currentRuntime(), machine, url, name) : undefined;
    onShutdown(() => agent?.close());
  }

  onShutdown(startTalking(allGuests));

  console.log(`\n${listeningNotice(url, settings)}`);
  if (labProblem) console.log(`Nothing is enforced. ${labProblem}`);
  if (!LOOPBACK.test(options.host)) {
    console.log('Warning: anyone who can reach this address can sign in, also as the operator.');
  }
  console.log('Pick a role on the sign-in page. Ctrl-C stops everything.');
}

async function tryLab(onShutdown: OnShutdown): Promise<{ lab?: Lab; labProblem?: string }> {
  const labProblem = await labUnavailableReason();
  if (labProblem) return { labProblem };
  try {
    const lab = await startLab();
    onShutdown(() => lab.stop());
    return { lab };
  } catch (error) {
    return { labProblem: `The lab did not start: ${(error as Error).message}` };
  }
}

async function forgetData(dataDir: string): Promise<void> {
  const lock = await lockDirectory(dataDir);
  await rm(path.join(dataDir, 'postgres'), { recursive: true, force: true });
  await lock.release();
}
