import { accessSync, constants } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { labUnavailableReason } from './availability';
import { makeCertificates, type TlsFiles } from './certificates';
import { DatabaseCluster } from './cluster';
import type { Command } from './command';
import { Daemons, type DaemonName } from './daemons';
import { Guest, OVN_BRIDGE, type GuestHost, type GuestOptions } from './guest';
import { prepareLabDirectory } from './lab-directory';
import { startSandbox, type Sandbox } from './sandbox';
import { addSilentChassis, type SilentChassis } from './silent-chassis';

const TIMEOUT = '--timeout=60';
/** On Unix sockets OVN's daemons do not probe unless told to, and never leave a frozen member. */
const PROBE_MS = 2000;

export interface LabOptions {
  /** Keeps the logs here. The databases start empty all the same. The default is a temporary folder. */
  dir?: string;
  /** With false, only Open vSwitch runs, and guests need a bridge from `addBridge`. */
  ovn?: boolean;
  /**
   * Runs each of OVN's databases as a RAFT cluster of three, which `northbound` and `southbound`
   * name by Unix sockets, or by TLS on this machine's loopback.
   */
  cluster?: 'unix' | 'tls';
}

export interface BridgeOptions {
  /** A secure bridge, the default, forwards nothing until someone gives it flows. */
  failMode?: 'secure' | 'standalone';
}

/** Starts real OVN and OVS in private namespaces. They end with `stop`, or with this process. */
export function startLab(options: LabOptions = {}): Promise<Lab> {
  return Lab.start(options);
}

export class Lab {
  /** The name of the lab's one working chassis. */
  readonly chassis = 'lab';
  /** What a client needs for `ssl:` remotes. */
  readonly tls: TlsFiles | undefined;

  private readonly clusters: Record<'nb' | 'sb', DatabaseCluster> | undefined;
  private readonly daemons: Daemons;
  private readonly guestHost: GuestHost;
  private silentChassisCount = 0;

  private constructor(
    /** Also the lab's OVS_RUNDIR. */
    readonly dir: string,
    private readonly sandbox: Sandbox,
    private readonly isTemporary: boolean,
    clustering: { server?: TlsFiles; client?: TlsFiles } | undefined,
  ) {
    this.tls = clustering?.client;
    this.clusters = clustering && {
      nb: new DatabaseCluster(sandbox, dir, 'nb', clustering.server),
      sb: new DatabaseCluster(sandbox, dir, 'sb', clustering.server),
    };
    this.daemons = new Daemons(sandbox, dir, this.clusters);
    this.guestHost = {
      sandbox,
      guests: new Set(),
      vsctl: (...args) => this.vsctl(...args),
      appctl: (...args) => this.appctl(...args),
    };
  }

  static async start(options: LabOptions): Promise<Lab> {
    const reason = await labUnavailableReason();
    if (reason) throw new Error(`The lab cannot run here. ${reason}`);

    const dir = await prepareLabDirectory(options.dir);
    const isTemporary = options.dir === undefined;
    const folders = ['RUNDIR', 'LOGDIR', 'DBDIR', 'SYSCONFDIR'];
    const variables = Object.fromEntries(
      folders.flatMap((folder) => [`OVS_${folder}`, `OVN_${folder}`]).map((name) => [name, dir]),
    );
    const certificates = options.cluster === 'tls' ? await makeCertificates(join(dir, 'pki')) : {};
    const sandbox = await startSandbox({ variables, scratchDir: isTemporary ? dir : undefined });
    const lab = new Lab(dir, sandbox, isTemporary, options.cluster && certificates);
    try {
      await lab.bootSwitch();
      if (options.ovn ?? true) await lab.bootOvn();
    } catch (error) {
      await lab.stop();
      throw error;
    }
    return lab;
  }

  /** OVSDB remotes that any process of this user can reach. */
  get northbound(): string {
    return this.publicRemote('nb');
  }

  get southbound(): string {
    return this.publicRemote('sb');
  }

  /** The way to a clustered database's leader and members. */
  cluster(database: 'nb' | 'sb'): DatabaseCluster {
    if (!this.clusters) throw new Error('The lab was started without the option "cluster".');
    return this.clusters[database];
  }

  /** Adds a plain bridge, which OVN leaves alone. */
  async addBridge(name: string, { failMode = 'secure' }: BridgeOptions = {}): Promise<void> {
    await this.vsctl(
      ...['add-br', name, '--', 'set', 'Bridge', name],
      ...[`datapath_type=${userspaceDatapath()}`, `fail_mode=${failMode}`],
    );
  }

  /** Plugs a guest in. On br-int, if its logical port exists and OVN is working, waits until it is up. */
  async addGuest(options: GuestOptions): Promise<Guest> {
    const guest = await Guest.start(this.guestHost, options);
    const needed = ['nb', 'northd', 'sb', 'controller'] as const;
    if (guest.bridge === OVN_BRIDGE && needed.every((name) => this.daemons.isWorking(name))) {
      const named = `name=${JSON.stringify(options.interfaceId)}`;
      if (await this.nbctl('find', 'Logical_Switch_Port', named)) await guest.waitUntilUp();
    }
    return guest;
  }

  /** While one exists, `nbctl('--wait=hv', ...)` waits for it too. */
  addSilentChassis(name = 'silent'): Promise<SilentChassis> {
    const tunnelAddress = `127.0.1.${++this.silentChassisCount}`;
    return addSilentChassis((...args) => this.sbctl(...args), name, tunnelAddress);
  }

  nbctl(...args: string[]): Promise<string> {
    return this.run('ovn-nbctl', `--db=${this.daemons.toolRemote('nb')}`, TIMEOUT, ...args);
  }

  sbctl(...args: string[]): Promise<string> {
    return this.run('ovn-sbctl', `--db=${this.daemons.toolRemote('sb')}`, TIMEOUT, ...args);
  }

  vsctl(...args: string[]): Promise<string> {
    return this.run('ovs-vsctl', `--db=${this.daemons.remote('db')}`, TIMEOUT, ...args);
  }

  appctl(...args: string[]): Promise<string> {
    const target = `--target=${this.daemons.switchControl()}`;
    return this.run('ovs-appctl', target, TIMEOUT, ...args);
  }

  /** Runs any program beside the switch, such as `ovs-ofctl dump-flows br-int`. */
  run(...command: Command): Promise<string> {
    return this.sandbox.run(...command);
  }

  readLog(daemon: DaemonName): Promise<string> {
    return this.daemons.readLog(daemon);
  }

  stopDaemon(daemon: DaemonName): Promise<void> {
    return this.daemons.apply('stop', daemon);
  }

  startDaemon(daemon: DaemonName): Promise<void> {
    return this.daemons.apply('start', daemon);
  }

  /** Crashes ovs-vswitchd and starts it again, which loses every flow and connection. */
  async restartSwitch(): Promise<void> {
    await this.stopDaemon('vswitchd');
    await this.startDaemon('vswitchd');
  }

  /** Freezes a daemon: its connections stay open, and nothing answers. */
  pauseDaemon(daemon: DaemonName): Promise<void> {
    return this.daemons.apply('pause', daemon);
  }

  resumeDaemon(daemon: DaemonName): Promise<void> {
    return this.daemons.apply('resume', daemon);
  }

  /** Restarts the northbound server on an empty database, as after the loss of its disk. */
  async wipeNorthbound(): Promise<void> {
    await this.daemons.startEmpty('nb');
    await this.nbctl('init');
    if (!this.clusters) return;
    await this.nbctl('set', 'NB_Global', '.', `options:northd_probe_interval=${PROBE_MS}`);
    // ovn-northd takes a new cluster for a stale member of the old one.
    if (this.daemons.isWorking('northd')) {
      await this.stopDaemon('northd');
      await this.startDaemon('northd');
    }
  }

  async stop(): Promise<void> {
    await this.sandbox.stop();
    if (this.isTemporary) await rm(this.dir, { recursive: true, force: true });
  }

  private publicRemote(database: 'nb' | 'sb'): string {
    const members = this.clusters?.[database].members;
    return members?.map(({ remote }) => remote).join(',') ?? this.daemons.remote(database);
  }

  private async bootSwitch(): Promise<void> {
    await this.daemons.startEmpty('db');
    await this.vsctl('--no-wait', 'init');
    await this.daemons.apply('start', 'vswitchd');
  }

  private async bootOvn(): Promise<void> {
    await Promise.all([this.wipeNorthbound(), this.daemons.startEmpty('sb')]);
    await this.sbctl('init');
    await this.vsctl(
      ...['--no-wait', 'set', 'Open_vSwitch', '.'],
      `external_ids:system-id=${this.chassis}`,
      `external_ids:hostname=${this.chassis}`,
      `external_ids:ovn-remote=${JSON.stringify(this.daemons.remote('sb'))}`,
      `external_ids:ovn-bridge-datapath-type=${userspaceDatapath()}`,
      ...(this.clusters ? [`external_ids:ovn-remote-probe-interval=${PROBE_MS}`] : []),
      'external_ids:ovn-encap-type=geneve',
      'external_ids:ovn-encap-ip=127.0.0.1',
    );
    await Promise.all([this.addBridge(OVN_BRIDGE), this.daemons.apply('start', 'northd')]);
    await this.daemons.apply('start', 'controller');
    // With no chassis registered yet, --wait=hv would return at once.
    await this.sbctl('wait-until', 'Chassis_Private', this.chassis);
    await this.nbctl('--wait=hv', 'sync');
  }
}

/** Both are OVS's userspace packet engine. "dummy" does without the TAP device that "netdev" opens. */
function userspaceDatapath(): 'netdev' | 'dummy' {
  try {
    accessSync('/dev/net/tun', constants.R_OK | constants.W_OK);
    return 'netdev';
  } catch {
    return 'dummy';
  }
}
