import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

import { runProgram } from '../run-program';
import { type BridgeTools, vswitchdOptions } from '../switch/tools';
import { type Connection, readConnection, zoneOf } from './conntrack-entry';
import { markingFrame } from './marking-frame';

export interface Mark {
  zone: number;
  connection: Connection;
  isBlocked: boolean;
}

/** The switch forwards nothing on the userspace datapath while it commits a bundle. */
const MARKS_PER_BUNDLE = 1000;

/** The connections that a chassis's datapath tracks. */
export class Conntrack {
  constructor(
    private readonly runDir: string,
    private readonly datapath: string,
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
    const only = zones.size === 1 ? [`zone=${[...zones].join()}`] : [];
    const command = ['dpctl/dump-conntrack', '-s', this.datapath, ...only];
    const child = spawn('ovs-appctl', [...(await vswitchdOptions(this.runDir)), ...command]);
    const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
    ended.catch(() => child.stdout.destroy());
    try {
      for await (const line of createInterface(child.stdout)) {
        const zone = zoneOf(line);
        if (zones.has(zone)) yield [zone, readConnection(line)];
      }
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
  async mark(marks: readonly Mark[]): Promise<void> {
    for (let start = 0; start < marks.length; start += MARKS_PER_BUNDLE) {
      await this.tools.bundle(marks.slice(start, start + MARKS_PER_BUNDLE).map(packetOut));
    }
  }

  private async appctl(command: string): Promise<string> {
    const options = await vswitchdOptions(this.runDir);
    return (await runProgram('ovs-appctl', [...options, command])).output;
  }
}

function packetOut({ zone, connection, isBlocked }: Mark): string {
  const bit = `set_field:${isBlocked ? 1 : 0}/1`;
  const actions = `ct(commit,zone=${zone},exec(${bit}->ct_mark,${bit}->ct_label))`;
  const frame = markingFrame(connection).toString('hex');
  return `packet-out in_port=controller packet=${frame} actions=${actions}`;
}
