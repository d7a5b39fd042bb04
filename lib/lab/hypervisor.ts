import { accessSync, constants } from 'node:fs';
import type { Command } from './command';
import type { Daemons } from './daemons';
import { OVN_BRIDGE } from './guest';
import type { Sandbox } from './sandbox';

export const TOOL_TIMEOUT = '--timeout=60';

export type HypervisorDaemon = 'db' | 'vswitchd' | 'controller';

export interface BridgeOptions {
  /** A secure bridge, the default, forwards nothing until someone gives it flows. */
  failMode?: 'secure' | 'standalone';
}

/** One machine of a lab: Open vSwitch in a network namespace, and with OVN a chassis. */
export class Hypervisor {
  constructor(
    /** Its chassis's name and hostname. */
    readonly name: string,
    /** Its OVS_RUNDIR. */
    readonly dir: string,
    readonly sandbox: Sandbox,
    private readonly daemons: Daemons,
  ) {}

  async bootSwitch(): Promise<void> {
    await this.daemons.startEmpty('db');
    await this.vsctl('--no-wait', 'init');
    await this.startDaemon('vswitchd');
  }

  /** Starts ovn-controller, with these further `external_ids`. */
  async joinOvn(settings: Record<string, string>): Promise<void> {
    const all = {
      'system-id': this.name,
      hostname: this.name,
      'ovn-bridge-datapath-type': userspaceDatapath(),
      'ovn-encap-type': 'geneve',
      ...settings,
    };
    await this.vsctl(
      ...['--no-wait', 'set', 'Open_vSwitch', '.'],
      ...Object.entries(all).map(([key, value]) => `external_ids:${key}=${JSON.stringify(value)}`),
    );
    await this.addBridge(OVN_BRIDGE);
    await this.startDaemon('controller');
  }

  /** Adds a plain bridge, which OVN leaves alone. */
  async addBridge(name: string, { failMode = 'secure' }: BridgeOptions = {}): Promise<void> {
    await this.vsctl(
      ...['add-br', name, '--', 'set', 'Bridge', name],
      ...[`datapath_type=${userspaceDatapath()}`, `fail_mode=${failMode}`],
    );
  }

  vsctl(...args: string[]): Promise<string> {
    return this.run('ovs-vsctl', `--db=${this.daemons.remote('db')}`, TOOL_TIMEOUT, ...args);
  }

  appctl(...args: string[]): Promise<string> {
    return this.control('vswitchd', ...args);
  }

  run(...command: Command): Promise<string> {
    return this.sandbox.run(...command);
  }

  isWorking(daemon: HypervisorDaemon): boolean {
    return this.daemons.isWorking(daemon);
  }

  startDaemon(daemon: HypervisorDaemon): Promise<void> {
    return this.daemons.apply('start', daemon);
  }

  stopDaemon(daemon: HypervisorDaemon): Promise<void> {
    return this.daemons.apply('stop', daemon);
  }

  pauseDaemon(daemon: HypervisorDaemon): Promise<void> {
    return this.daemons.apply('pause', daemon);
  }

  resumeDaemon(daemon: HypervisorDaemon): Promise<void> {
    return this.daemons.apply('resume', daemon);
  }

  /** Ends ovn-controller as `systemctl stop` does: its chassis and bindings go, and its flows stay. */
  async exitController(): Promise<void> {
    await this.control('controller', 'exit');
    await this.daemons.apply('awaitExit', 'controller');
  }

  private control(daemon: 'vswitchd' | 'controller', ...args: string[]): Promise<string> {
    const target = `--target=${this.daemons.controlSocket(daemon)}`;
    return this.run('ovs-appctl', target, TOOL_TIMEOUT, ...args);
  }
}

/** Both are OVS's userspace packet engine. "dummy" does without the TAP device that "netdev" opens. */
export function userspaceDatapath(): 'netdev' | 'dummy' {
  try {
    accessSync('/dev/net/tun', constants.R_OK | constants.W_OK);
    return 'netdev';
  } catch {
    return 'dummy';
  }
}
