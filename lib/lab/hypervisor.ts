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
  private isChassis = false;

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
    await this.vsctl(
      ...['--id=@datapath', 'create', 'Datapath', 'datapath_version=0'],
      ...['--', 'set', 'Open_vSwitch', '.', `datapaths:${userspaceDatapath()}=@datapath`],
    );
    this.isChassis = true;
    await this.hideNullSnat();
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

  async startDaemon(daemon: HypervisorDaemon): Promise<void> {
    const isNew = !this.isWorking(daemon);
    await this.daemons.apply('start', daemon);
    if (isNew && daemon === 'vswitchd' && this.isChassis) await this.hideNullSnat();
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

  /**
   * The userspace conntrack of Open vSwitch 3.1.0 aborts on a packet for an expired connection that was
   * committed with `nat(src)`. OVN commits so only if the switch says that it can, which it does at each start.
   */
  private async hideNullSnat(): Promise<void> {
    if (!/ 3\.1\.0\b/.test(await this.appctl('version'))) return;
    const datapath = await this.vsctl(
      'get',
      'Open_vSwitch',
      '.',
      `datapaths:${userspaceDatapath()}`,
    );
    await this.vsctl(
      ...['wait-until', 'Datapath', datapath, 'capabilities:ct_zero_snat=true'],
      ...['--', 'set', 'Datapath', datapath, 'capabilities:ct_zero_snat=false'],
    );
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
