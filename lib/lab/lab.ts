import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { labUnavailableReason } from './availability';
import { makeCertificates, type TlsFiles } from './certificates';
import { DatabaseCluster } from './cluster';
import type { Command } from './command';
import { Daemons, type DaemonName } from './daemons';
import { Guest, OVN_BRIDGE, type GuestOptions } from './guest';
import { type BridgeOptions, Hypervisor, TOOL_TIMEOUT } from './hypervisor';
import { prepareLabDirectory } from './lab-directory';
import { startSandbox, type Sandbox } from './sandbox';
import { addSilentChassis, type SilentChassis } from './silent-chassis';
import { layUnderlay, TUNNEL_ADDRESSES } from './underlay';

const SECOND_CHASSIS = 'hv2';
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
  /** Adds the chassis `hv2`, joined to the first by a Geneve tunnel. */
  secondChassis?: boolean;
}

/** Starts real OVN and OVS in private namespaces. They end with `stop`, or with this process. */
export function startLab(options: LabOptions = {}): Promise<Lab> {
  return Lab.start(options);
}

export class Lab {
  /** The name of the lab's first chassis. */
  readonly chassis = 'lab';
  /** What a client needs for `ssl:` remotes. */
  readonly tls: TlsFiles | undefined;

  private readonly clusters: Record<'nb' | 'sb', DatabaseCluster> | undefined;
  private readonly daemons: Daemons;
  readonly hypervisors: [Hypervisor, ...Hypervisor[]];
  private readonly guests = new Set<Guest>();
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
    this.hypervisors = [new Hypervisor(this.chassis, dir, sandbox, this.daemons)];
  }

  static async start(options: LabOptions): Promise<Lab> {
    const reason = await labUnavailableReason();
    if (reason) throw new Error(`The lab cannot run here. ${reason}`);

    const dir = await prepareLabDirectory(options.dir);
    const isTemporary = options.dir === undefined;
    const certificates = options.cluster === 'tls' ? await makeCertificates(join(dir, 'pki')) : {};
    const scratchDir = isTemporary ? dir : undefined;
    const sandbox = await startSandbox({ variables: folderVariables(dir), scratchDir });
    const lab = new Lab(dir, sandbox, isTemporary, options.cluster && certificates);
    try {
      await lab.hypervisor().bootSwitch();
      if (options.secondChassis) await lab.addSecondHypervisor();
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

  /** The lab's own methods act on the first. */
  hypervisor(name: string = this.chassis): Hypervisor {
    const found = this.hypervisors.find((hypervisor) => hypervisor.name === name);
    if (!found) throw new Error(`The lab has no hypervisor "${name}".`);
    return found;
  }

  /** Adds a plain bridge, which OVN leaves alone. */
  addBridge(name: string, options?: BridgeOptions): Promise<void> {
    return this.hypervisor().addBridge(name, options);
  }

  /** Plugs a guest in. On br-int, if its logical port exists and OVN is working, waits until it is up. */
  async addGuest(options: GuestOptions): Promise<Guest> {
    const hypervisor = this.hypervisor(options.chassis);
    const guest = await Guest.start(
      {
        sandbox: hypervisor.sandbox,
        guests: this.guests,
        vsctl: (...args) => hypervisor.vsctl(...args),
        tellSwitches: async (command) =>
          void (await Promise.all(this.hypervisors.map((each) => each.appctl(command)))),
      },
      options,
    );
    const isOvnWorking =
      (['nb', 'northd', 'sb'] as const).every((name) => this.daemons.isWorking(name)) &&
      hypervisor.isWorking('controller');
    if (guest.bridge === OVN_BRIDGE && isOvnWorking) {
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
    return this.run('ovn-nbctl', `--db=${this.daemons.toolRemote('nb')}`, TOOL_TIMEOUT, ...args);
  }

  sbctl(...args: string[]): Promise<string> {
    return this.run('ovn-sbctl', `--db=${this.daemons.toolRemote('sb')}`, TOOL_TIMEOUT, ...args);
  }

  vsctl(...args: string[]): Promise<string> {
    return this.hypervisor().vsctl(...args);
  }

  appctl(...args: string[]): Promise<string> {
    return this.hypervisor().appctl(...args);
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
    return daemon === 'vswitchd'
      ? this.hypervisor().startDaemon(daemon)
      : this.daemons.apply('start', daemon);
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

  private async addSecondHypervisor(): Promise<void> {
    const dir = join(this.dir, SECOND_CHASSIS);
    await mkdir(dir, { recursive: true });
    const sandbox = await this.sandbox.nest({ variables: folderVariables(dir) });
    const second = new Hypervisor(SECOND_CHASSIS, dir, sandbox, new Daemons(sandbox, dir));
    this.hypervisors.push(second);
    await second.bootSwitch();
    await layUnderlay(this.hypervisor(), second);
  }

  private async bootOvn(): Promise<void> {
    await Promise.all([this.wipeNorthbound(), this.daemons.startEmpty('sb')]);
    await this.sbctl('init');
    await this.startDaemon('northd');
    const addresses = this.hypervisors.length > 1 ? TUNNEL_ADDRESSES : ['127.0.0.1'];
    await Promise.all(
      this.hypervisors.map(async (hypervisor, index) => {
        await hypervisor.joinOvn({
          'ovn-remote': this.daemons.remote('sb'),
          'ovn-encap-ip': addresses[index] as string,
          ...(this.clusters && { 'ovn-remote-probe-interval': String(PROBE_MS) }),
        });
        // With no chassis registered yet, --wait=hv would return at once.
        await this.sbctl('wait-until', 'Chassis_Private', hypervisor.name);
      }),
    );
    await this.nbctl('--wait=hv', 'sync');
  }
}

function folderVariables(dir: string): Record<string, string> {
  const folders = ['RUNDIR', 'LOGDIR', 'DBDIR', 'SYSCONFDIR'];
  return Object.fromEntries(
    folders.flatMap((folder) => [`OVS_${folder}`, `OVN_${folder}`]).map((name) => [name, dir]),
  );
}
