import { randomUUID } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { ownerOf } from '@/lib/compile/openflow/cookie';

import { runProgram } from '../run-program';

const TIMEOUT = '--timeout=60';
const FLOWS_DIFFER = 2;

export interface LiveFlow {
  text: string;
  cookie: string;
  /** The id in the cookie, if the flow is ours. */
  owner: number | undefined;
}

/** Open vSwitch's own programs, pointed at one bridge. */
export class BridgeTools {
  readonly socket: string;

  constructor(
    private readonly runDir: string,
    private readonly bridge: string,
    private readonly scratchDir: string,
  ) {
    this.socket = join(runDir, `${bridge}.mgmt`);
  }

  /** `cookies` is a value and a mask. Without it, foreign flows come too. */
  async dump(options: { cookies?: string; counters?: boolean } = {}): Promise<LiveFlow[]> {
    const filter = options.cookies ? [`cookie=${options.cookies}`] : [];
    const stats = options.counters ? '--stats' : '--no-stats';
    const output = await this.ofctl([stats, 'dump-flows', `unix:${this.socket}`, ...filter]);
    return output
      .split('\n')
      .filter((line) => line.includes('actions='))
      .map((line) => {
        const cookie = cookieIn(line);
        return { text: line.trim(), cookie, owner: ownerOf(cookie) };
      });
  }

  /** The owners of those flows that the switch lacks, or holds in another form. */
  async ownersOfMissing(flows: readonly string[]): Promise<Set<number | undefined>> {
    if (flows.length === 0) return new Set();
    const output = await this.withFile(flows, (file) =>
      this.ofctl(['diff-flows', `unix:${this.socket}`, file], [0, FLOWS_DIFFER]),
    );
    const lines = new Set(output.split('\n'));
    // It also lists, under both signs, flows that differ only in a mask's unused bits.
    const missing = [...lines].filter((line) => line[0] === '+' && !lines.has(`-${line.slice(1)}`));
    return new Set(missing.map((line) => ownerOf(cookieIn(line))));
  }

  /** All or nothing. */
  async bundle(commands: readonly string[]): Promise<void> {
    await this.withFile(commands, (file) => this.ofctl(['bundle', `unix:${this.socket}`, file]));
  }

  async learnedMacs(): Promise<{ ofport: number; vlan: number; mac: string }[]> {
    const rows = (await this.appctl('fdb/show')).matchAll(/^ *(\d+) +(\d+) +([\da-f:]{17})/gm);
    return Array.from(rows, ([, ofport, vlan, mac = '']) => {
      return { ofport: Number(ofport), vlan: Number(vlan), mac };
    });
  }

  async forgetLearnedMacs(): Promise<void> {
    await this.appctl('fdb/flush');
  }

  trace(flow: string): Promise<string> {
    return this.appctl('ofproto/trace', flow);
  }

  private async ofctl(args: readonly string[], success?: number[]): Promise<string> {
    const options = [TIMEOUT, '--protocols=OpenFlow14', '--no-names'];
    const { output, errors } = await runProgram('ovs-ofctl', [...options, ...args], { success });
    // It strips a field whose prerequisite is missing, and still exits with 0.
    if (errors.includes('normalization changed')) {
      throw new Error(`ovs-ofctl widened a flow: ${errors.slice(0, 500)}`);
    }
    return output;
  }

  private async appctl(command: string, ...args: string[]): Promise<string> {
    // By its socket, since ovs-appctl distrusts a pid file from another PID namespace.
    const pid = (await readFile(join(this.runDir, 'ovs-vswitchd.pid'), 'utf8')).trim();
    const target = `--target=${join(this.runDir, `ovs-vswitchd.${pid}.ctl`)}`;
    const options = [TIMEOUT, target, command, this.bridge, ...args];
    return (await runProgram('ovs-appctl', options)).output;
  }

  /** Not a pipe: if this process were killed while writing, half a bundle would be committed. */
  private async withFile(
    lines: readonly string[],
    use: (file: string) => Promise<string>,
  ): Promise<string> {
    const file = join(this.scratchDir, `${randomUUID()}.flows`);
    try {
      await writeFile(file, `${lines.join('\n')}\n`, { mode: 0o600 });
      return await use(file);
    } finally {
      await rm(file, { force: true });
    }
  }
}

function cookieIn(line: string): string {
  return /\bcookie=(0x[\da-f]+)/.exec(line)?.[1] ?? '0x0';
}
