import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

import { type Finished, type ProgramOptions, runProgram } from '../run-program';
import { type LiveFlow, readDump, readOwnersOfMissing } from './flow-dump';
import { withScratchFile } from './scratch-file';

export type { LiveFlow };

const TIMEOUT = '--timeout=60';
const FLOWS_DIFFER = 2;
/** What a program calls the open files that `runProgram` hands it. */
const [GIVEN_INPUT, GIVEN_FILE] = ['/dev/fd/0', '/dev/fd/3'];

export function defaultRunDir(): string {
  return process.env.OVS_RUNDIR || '/var/run/openvswitch';
}

/** Points `ovs-appctl` at the switch's socket, since it distrusts a pid file from another PID namespace. */
export async function vswitchdOptions(runDir: string): Promise<string[]> {
  const pid = (await readFile(join(runDir, 'ovs-vswitchd.pid'), 'utf8')).trim();
  return [TIMEOUT, `--target=${join(runDir, `ovs-vswitchd.${pid}.ctl`)}`];
}

/** Open vSwitch's own programs, pointed at one bridge. */
export class BridgeTools {
  readonly socket: string;

  constructor(
    readonly runDir: string,
    private readonly bridge: string,
    private readonly scratchDir: string,
  ) {
    this.socket = join(runDir, `${bridge}.mgmt`);
  }

  /** `cookies` is a value and a mask. Without it, foreign flows come too. */
  async dump(options: { cookies?: string; counters?: boolean } = {}): Promise<LiveFlow[]> {
    const filter = options.cookies ? [`cookie=${options.cookies}`] : [];
    const stats = options.counters ? '--stats' : '--no-stats';
    const { output } = await this.ofctl([stats, 'dump-flows', `unix:${this.socket}`, ...filter]);
    return readDump(output);
  }

  async countFlows(): Promise<number> {
    const { output } = await this.ofctl(['dump-aggregate', `unix:${this.socket}`]);
    return Number(/\bflow_count=(\d+)/.exec(output)?.[1]);
  }

  /** The owners of those flows that `held` lacks, or has in another form. The switch would list all of its own. */
  async ownersOfMissing(flows: readonly string[], held: readonly LiveFlow[]): Promise<Set<number>> {
    if (flows.length === 0) return new Set();
    const success = [0, FLOWS_DIFFER];
    const printed = held.map(({ text }) => text);
    const { output, code } = await this.withFile(printed, (input) =>
      this.withFile(flows, (descriptor) =>
        this.ofctl(['diff-flows', GIVEN_INPUT, GIVEN_FILE], { success, input, descriptor }),
      ),
    ).catch(() =>
      // It cannot read back every flow that it prints.
      this.withLines('diff-flows', flows, success),
    );
    return readOwnersOfMissing(output, { differs: code === FLOWS_DIFFER, asked: flows });
  }

  /** All or nothing. */
  async bundle(commands: readonly string[]): Promise<void> {
    await this.withLines('bundle', commands);
  }

  /** By meter: how many packets it has met. */
  async meterCounts(): Promise<Map<number, number>> {
    const { output } = await this.ofctl(['meter-stats', `unix:${this.socket}`]);
    const rows = output.matchAll(/^meter:(\d+) .*?packet_in_count:(\d+)/gm);
    return new Map(Array.from(rows, ([, id, count]) => [Number(id), Number(count)]));
  }

  async metersAt({ rate, burst }: { rate: number; burst: number }): Promise<number[]> {
    const { output } = await this.ofctl(['dump-meters', `unix:${this.socket}`]);
    const rows = output.matchAll(/^meter=(\d+) .*\stype=drop rate=(\d+) burst_size=(\d+)/gm);
    return [...rows].flatMap(([, id, ...band]) =>
      band.join() === [rate, burst].join() ? Number(id) : [],
    );
  }

  async addMeter(id: number, { rate, burst }: { rate: number; burst: number }): Promise<void> {
    const meter = `meter=${id},pktps,burst,stats,bands=type=drop,rate=${rate},burst_size=${burst}`;
    await this.ofctl(['add-meter', `unix:${this.socket}`, meter]);
  }

  async deleteMeter(id: number): Promise<void> {
    await this.ofctl(['del-meter', `unix:${this.socket}`, `meter=${id}`]);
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

  /** Not a pipe: if this process were killed while writing, half a bundle would be committed. */
  private withLines(
    command: string,
    lines: readonly string[],
    success?: number[],
  ): Promise<Finished> {
    return this.withFile(lines, (descriptor) =>
      this.ofctl([command, `unix:${this.socket}`, GIVEN_FILE], { success, descriptor }),
    );
  }

  private withFile(
    lines: readonly string[],
    use: (descriptor: number) => Promise<Finished>,
  ): Promise<Finished> {
    return withScratchFile([this.runDir, this.scratchDir], `${lines.join('\n')}\n`, use);
  }

  private async ofctl(args: readonly string[], running?: ProgramOptions): Promise<Finished> {
    const options = [TIMEOUT, '--protocols=OpenFlow14', '--no-names'];
    const finished = await runProgram('ovs-ofctl', [...options, ...args], running);
    const { errors } = finished;
    // It strips a field whose prerequisite is missing, and still exits with 0.
    if (errors.includes('normalization changed')) {
      throw new Error(`ovs-ofctl widened a flow: ${errors.slice(0, 500)}`);
    }
    return finished;
  }

  private async appctl(command: string, ...args: string[]): Promise<string> {
    const options = [...(await vswitchdOptions(this.runDir)), command, this.bridge, ...args];
    return (await runProgram('ovs-appctl', options)).output;
  }
}

export function datapathOf(type: string): string {
  return `${type || 'system'}@ovs-${type || 'system'}`;
}
