import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

import { runProgram } from '../run-program';
import { type BridgeTools, vswitchdOptions } from '../switch/tools';
import { type Connection, readConnection, TURNED_LABEL, zoneOf } from './conntrack-entry';
import { markingFrame } from './marking-frame';

export interface Mark {
  zone: number;
  connection: Connection;
  isBlocked: boolean;
}

/** The switch forwards nothing on the userspace datapath while it commits a bundle. */
const MARKS_PER_BUNDLE = 1000;

/** The connections that a datapath tracks. */
export class Conntrack {
  constructor(
    readonly datapath: string,
    private readonly tools: BridgeTools,
  ) {}

  /** Resolves once the datapath's cache follows the flows that the switch had at the call. */
  async awaitRevalidation(): Promise<void> {
    const startedAt = performance.now();
    await this.appctl('revalidator/wait');
    const waited = performance.now() - startedAt;
    const durations = (await this.appctl('upcall/show')).matchAll(/dump duration *: (\d+)ms/g);
    // A round that began before the call may have read the older flows.
    const mayBeOlder = [...durations].some(([, ms]) => Number(ms) * 2 >= waited);
    if (mayBeOlder) await this.appctl('revalidator/wait');
  }

  /** A busy host tracks millions, so they are not gathered. */
  async *connections(zones: ReadonlySet<number>): AsyncGenerator<[zone: number, Connection]> {
    for await (const line of this.lines(zones.size === 1 ? [...zones][0] : undefined)) {
      const zone = zoneOf(line);
      if (zones.has(zone)) yield [zone, readConnection(line)];
    }
  }

  /** On the userspace datapath only, where it costs nothing. */
  async size(): Promise<number> {
    return Number(await this.appctl('dpctl/ct-get-nconns', this.datapath));
  }

  /** It walks the whole table, at a fortieth of the cost of listing that. */
  async sizeOf(zone: number): Promise<number> {
    const stats = await this.appctl('dpctl/ct-stats-show', this.datapath, `zone=${zone}`);
    return Number(/Total: (\d+)/.exec(stats)?.[1]);
  }

  /** By default of every zone. */
  async *lines(zone?: number): AsyncGenerator<string> {
    const only = zone === undefined ? [] : [`zone=${zone}`];
    const command = ['dpctl/dump-conntrack', '-m', '-s', this.datapath, ...only];
    const child = spawn('ovs-appctl', [...(await vswitchdOptions(this.tools.runDir)), ...command]);
    const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
    ended.catch(() => child.stdout.destroy());
    try {
      yield* createInterface(child.stdout);
      const [[code], errors] = await ended;
      if (code !== 0) throw new Error(`ovs-appctl failed: ${errors.trim().slice(0, 500)}`);
    } finally {
      child.kill();
    }
  }

  /**
   * Sets the bit by which OVN drops a connection's replies. Deleting the entry would not do: the
   * server's next packet would start a new connection, the other way round.
   */
  mark(marks: readonly Mark[]): Promise<void> {
    // A turned connection passes by its label, which would lift the block.
    const actions = (isBlocked: boolean): string[] =>
      isBlocked ? [...setBlocked(1), setTurned(0n)] : setBlocked(0);
    return this.commit(marks.map((each) => packetOut(each, actions(each.isBlocked))));
  }

  /** Labels connections as tracked the wrong way round, and replaces their marks. */
  turn(zone: number, connections: readonly Connection[], mark: number): Promise<void> {
    const actions = [...setBlocked(0), setTurned(TURNED_LABEL), `set_field:${mark}->ct_mark`];
    return this.commit(connections.map((connection) => packetOut({ zone, connection }, actions)));
  }

  private async commit(packets: readonly string[]): Promise<void> {
    for (let start = 0; start < packets.length; start += MARKS_PER_BUNDLE) {
      await this.tools.bundle(packets.slice(start, start + MARKS_PER_BUNDLE));
    }
  }

  private async appctl(...command: string[]): Promise<string> {
    const options = await vswitchdOptions(this.tools.runDir);
    return (await runProgram('ovs-appctl', [...options, ...command])).output;
  }
}

function setBlocked(bit: 0 | 1): string[] {
  return [`set_field:${bit}/1->ct_mark`, `set_field:${bit}/1->ct_label`];
}

function setTurned(value: bigint): string {
  return `set_field:0x${value.toString(16)}/0x${TURNED_LABEL.toString(16)}->ct_label`;
}

function packetOut({ zone, connection }: Omit<Mark, 'isBlocked'>, changes: string[]): string {
  const actions = `ct(commit,zone=${zone},exec(${changes.join()}))`;
  const frame = markingFrame(connection).toString('hex');
  return `packet-out in_port=controller packet=${frame} actions=${actions}`;
}
