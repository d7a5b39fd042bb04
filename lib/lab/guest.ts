import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { isIP } from 'node:net';
import type { Command } from './command';
import { startGuestProcess, type GuestProcess } from './guest-process';
import type { DhcpLease, Listeners, ProbeTarget, Question, Verdict } from './guest-protocol';
import type { Sandbox } from './sandbox';
import { openWire, type Wire } from './wire';

export interface GuestOptions {
  name: string;
  /** The port's `external_ids:iface-id`: on OVN, the name of its Logical_Switch_Port. */
  interfaceId: string;
  mac: string;
  /** With prefix lengths, as in `10.0.0.5/24`. Leave them out for a guest that asks DHCP. */
  addresses?: string[];
  /** The name of the hypervisor that runs it. The default is the first. */
  chassis?: string;
  /** One from `addBridge`. The default is OVN's. */
  bridge?: string;
  /** The name of the guest's TAP, which is really one end of a veth pair. The default is random. */
  device?: string;
  /** Makes the port an access port of this VLAN. */
  vlanTag?: number;
}

export const OVN_BRIDGE = 'br-int';

export interface HeldConnection {
  /** Sends fresh data, and says whether it came back. */
  echoes(): Promise<boolean>;
  close(): Promise<void>;
}

/** What a guest needs of its lab. */
export interface GuestHost {
  sandbox: Sandbox;
  guests: Set<Guest>;
  vsctl(...args: string[]): Promise<string>;
  /** Gives an `ovs-appctl` command to each of the lab's switches. */
  tellSwitches(command: string): Promise<void>;
}

/** How long each round waits for answers. Only questions with none are asked again. */
const ROUND_MILLISECONDS = [150, 350];
const KNOCK_MILLISECONDS = 3000;
/** Keeps a burst within the switch's receive buffer. */
const QUESTIONS_PER_BATCH = 64;

/** A network namespace with one interface, eth0, plugged into the lab's switch. */
export class Guest {
  /** Without their prefix lengths. */
  readonly addresses: string[] = [];
  readonly name: string;
  readonly interfaceId: string;
  readonly mac: string;
  readonly bridge: string;
  /** The guest's port on the bridge. The kernel allows 15 characters, so it is not its name. */
  readonly device: string;
  private readonly prefixes: string[] = [];

  private constructor(
    private readonly options: GuestOptions,
    private readonly host: GuestHost,
    private readonly program: GuestProcess,
  ) {
    this.name = options.name;
    this.interfaceId = options.interfaceId;
    this.mac = options.mac;
    this.bridge = options.bridge ?? OVN_BRIDGE;
    this.device = options.device ?? `tap${randomBytes(6).toString('hex')}`;
  }

  static async start(host: GuestHost, options: GuestOptions): Promise<Guest> {
    const program = await startGuestProcess(host.sandbox, options.name);
    const guest = new Guest(options, host, program);
    try {
      await program.call('createLink', guest.mac, guest.device);
      for (const cidr of options.addresses ?? []) await guest.addAddress(cidr);
      await guest.plug();
    } catch (error) {
      await program.stop();
      throw error;
    }
    host.guests.add(guest);
    return guest;
  }

  /** Waits until ovn-controller has claimed the guest's logical port and installed its flows. */
  async waitUntilUp(): Promise<void> {
    await this.host.vsctl(
      'wait-until',
      'Interface',
      this.device,
      'external_ids:ovn-installed=true',
    );
  }

  async addAddress(cidr: string): Promise<void> {
    const [address = '', length = ''] = cidr.split('/');
    if (!isIP(address) || !/^\d+$/.test(length)) {
      throw new Error(`Guest ${this.name}: "${cidr}" is not an address with a prefix length.`);
    }
    await this.program.call('addAddress', cidr);
    this.addresses.push(address);
    this.prefixes.push(cidr);
  }

  /** Adds echo servers on every address that the guest has or gets. */
  listen(listeners: Listeners): Promise<void> {
    return this.program.call('listen', listeners);
  }

  /** Sends real packets, and gives a verdict for each target in order. It does not wait for OVN. */
  async probe(targets: ProbeTarget[]): Promise<Verdict[]> {
    targets.forEach(checkTarget);
    await this.prepareToSend(targets.map(({ address }) => address));
    const verdicts: Verdict[] = [];
    for (let start = 0; start < targets.length; start += QUESTIONS_PER_BATCH) {
      verdicts.push(...(await this.ask(targets.slice(start, start + QUESTIONS_PER_BATCH))));
    }
    return verdicts;
  }

  /** Tries one connection as any program would, leaving the switch alone. Silence may only mean a busy machine. */
  async knock(target: ProbeTarget): Promise<Verdict> {
    checkTarget(target);
    const round = await this.program.call('beginRound', [target]);
    await this.program.call('awaitRound', round, KNOCK_MILLISECONDS);
    const [verdict = 'dropped'] = await this.program.call('endRound', round);
    return verdict;
  }

  /** Opens a TCP connection and holds it. Rejects if there is none within a few seconds. */
  async connect(address: string, port: number): Promise<HeldConnection> {
    checkTarget({ protocol: 'tcp', address, port });
    await this.prepareToSend([address]);
    const connection = await this.program.call('connect', address, port);
    return {
      echoes: async () => {
        await this.prepareToSend([address]);
        const [verdict] = await this.ask([{ connection }]);
        return verdict === 'open';
      },
      close: () => this.program.call('disconnect', connection),
    };
  }

  /** Gets a DHCPv4 lease, or null if none is offered. The lease is not put on the interface. */
  async requestDhcp(): Promise<DhcpLease | null> {
    await this.prepareToSend([]);
    return this.program.call('requestDhcp', this.mac);
  }

  /** Runs any program inside the guest. */
  run(...command: Command): Promise<string> {
    return this.program.call('run', command);
  }

  /** The file of its network namespace. */
  async namespace(): Promise<string> {
    return `/proc/${await this.program.call('machinePid')}/ns/net`;
  }

  /** Lets the guest send any frame, and see every frame that reaches it. Needs python3. */
  openWire(): Promise<Wire> {
    return openWire((...command) => this.spawn(...command));
  }

  /** Starts a program on the guest's network. It ends with the lab at the latest. */
  async spawn(...command: Command): Promise<ChildProcessWithoutNullStreams> {
    return this.host.sandbox.spawn('nsenter', `--net=${await this.namespace()}`, ...command);
  }

  /** Destroys the TAP and plugs in a new one, as restarting a VM does. It gets a new port number. */
  async recreateTap(): Promise<void> {
    await this.host.vsctl('del-port', this.bridge, this.device);
    await this.run('ip', 'link', 'delete', 'eth0');
    await this.program.call('createLink', this.mac, this.device);
    for (const cidr of this.prefixes) await this.program.call('restoreAddress', cidr);
    await this.plug();
  }

  async remove(): Promise<void> {
    if (!this.host.guests.delete(this)) return;
    await this.host.vsctl('del-port', this.bridge, this.device);
    await this.program.stop();
    // The next guest with one of these addresses may have another MAC.
    await Promise.allSettled(
      [...this.host.guests].flatMap((guest) =>
        this.addresses.map((address) => guest.run('ip', 'neighbour', 'flush', 'to', address)),
      ),
    );
  }

  private async plug(): Promise<void> {
    // The switch's own IP stack must not speak on the guest's link.
    await this.host.sandbox.run('ip', 'link', 'set', this.device, 'addrgenmode', 'none');
    await this.host.sandbox.run('ip', 'link', 'set', this.device, 'arp', 'off', 'up');
    const { vlanTag } = this.options;
    await this.host.vsctl(
      ...['add-port', this.bridge, this.device, ...(vlanTag ? [`tag=${vlanTag}`] : [])],
      ...['--', 'set', 'Interface', this.device],
      `external_ids:iface-id=${JSON.stringify(this.interfaceId)}`,
    );
  }

  private async prepareToSend(addresses: string[]): Promise<void> {
    // The datapath's cache follows a change of flows only after a moment.
    await this.host.tellSwitches('revalidator/purge');
    await this.program.call('resolveNeighbours', [...new Set(addresses)]);
  }

  private async ask(questions: Question[]): Promise<Verdict[]> {
    const entries = questions.map((question) => ({ question, verdict: 'dropped' as Verdict }));
    for (const milliseconds of ROUND_MILLISECONDS) {
      const silent = entries.filter(({ verdict }) => verdict === 'dropped');
      if (silent.length === 0) break;
      const round = await this.program.call(
        'beginRound',
        silent.map(({ question }) => question),
      );
      if (!(await this.program.call('awaitRound', round, milliseconds))) await this.drainPath();
      const verdicts = await this.program.call('endRound', round);
      silent.forEach((entry, index) => (entry.verdict = verdicts[index] ?? 'dropped'));
    }
    return entries.map(({ verdict }) => verdict);
  }

  /**
   * On a busy machine, silence may only mean that someone has not been scheduled. So before it
   * counts, the switches, the guests and the switches again must each answer a request. A switch
   * forwards packets in the same loop that answers.
   */
  private async drainPath(): Promise<void> {
    await this.host.tellSwitches('version');
    await Promise.allSettled([...this.host.guests].map((guest) => guest.program.call('catchUp')));
    await this.host.tellSwitches('version');
  }
}

function checkTarget({ protocol, address, port = 0, source }: ProbeTarget): void {
  if (!isIP(address)) throw new Error(`The probe's address "${address}" is not an IP address.`);
  if (source !== undefined && isIP(source) !== isIP(address)) {
    throw new Error(`The probe's source "${source}" is not of the same family as ${address}.`);
  }
  if (protocol !== 'icmp' && !(Number.isInteger(port) && port >= 1 && port <= 65535)) {
    throw new Error(`A ${protocol} probe needs a port from 1 to 65535.`);
  }
}
