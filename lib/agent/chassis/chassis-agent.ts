import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { Listeners } from '@/lib/backends/listeners';
import type { ChassisOrders, ChassisReport, PortReport } from '@/lib/formats/chassis-protocol';

import { Conntrack } from '../conntrack/conntrack';
import { Duty } from '../duty';
import { BridgeTools, defaultRunDir } from '../switch/tools';
import type { WatchedBridge } from '../traffic/types';
import { ConnectionCutter, type PortToCut } from './connection-cutter';
import { GuardList } from './guard-list';
import {
  ChassisDatabase,
  type ChassisIdentity,
  type IntegrationBridge,
} from './integration-bridge';
import { type OrderedPort, type Orders, readOrders } from './orders';
import { RouterGuard } from './router-guard';
import { WatchedPorts } from './watched-ports';

export interface ChassisOptions {
  stateDir: string;
  /** Where Open vSwitch keeps its sockets. The default is `OVS_RUNDIR`, or the usual place. */
  runDir?: string;
  /** False if the agent records no traffic. */
  isWatching?: boolean;
  say(message: string): void;
}

type Swept = Pick<OrderedPort, 'version' | 'ticket' | 'sequence'> & Pick<PortReport, 'failure'>;

const STILL_OPEN = 'The datapath did not take the mark that blocks a forbidden connection.';
/** The server takes no longer name, and none of ours is longer. */
const LONGEST_NAME = 300;

/**
 * Adds to OVN what its northbound database cannot say, and leaves ovn-controller in charge. On a host
 * that is no chassis it does nothing. Each job is a `Duty`, with its part of the orders and the report.
 */
export class ChassisAgent {
  private readonly database: ChassisDatabase;
  private readonly listeners = new Listeners();
  private readonly routerGuard = new RouterGuard(() => this.duties.guard.wake());
  private readonly cutter = new ConnectionCutter((name) => this.orders?.ports.get(name)?.judgedBy);
  private readonly duties = {
    guard: new Duty(
      () => this.guard(),
      () => this.publish(),
    ),
    cut: new Duty(
      () => this.cut(),
      () => this.publish(),
    ),
  };

  private identity: ChassisIdentity | undefined;
  private orders: Orders | undefined;
  /** Without a server the rules in OVN may be newer than our orders, so nothing is cut. */
  private isConnected = false;
  private hasCaughtUp = false;
  /** By name, the plugged ports and whether the switch holds a guard for each. */
  private guarded: ReadonlyMap<string, boolean> = new Map();
  private readonly swept = new Map<string, Swept>();
  private readonly watching = new WatchedPorts(() => this.duties.cut.wake());
  private published: ChassisReport | undefined;
  private diskProblem: string | undefined;

  private constructor(
    private readonly options: Required<ChassisOptions>,
    private readonly list: GuardList,
  ) {
    this.database = new ChassisDatabase(options.runDir, () => this.wake());
  }

  static async start(options: ChassisOptions): Promise<ChassisAgent> {
    const runDir = resolve(options.runDir ?? defaultRunDir());
    const agent = new ChassisAgent(
      { isWatching: true, ...options, runDir },
      await GuardList.load(options.stateDir),
    );
    // A first report without the chassis would tell the server not to wait for its agent.
    await agent.database.firstAttempt();
    await agent.duties.guard.run();
    return agent;
  }

  take(sent: ChassisOrders): void {
    this.orders = readOrders(sent, this.orders);
    this.isConnected = true;
    this.list.take(sent);
    for (const name of this.swept.keys()) if (!this.orders.ports.has(name)) this.swept.delete(name);
    this.cutter.keepOnly(this.orders.ports);
    this.watching.take(this.orders);
    this.wake();
  }

  disconnected(): void {
    this.isConnected = this.hasCaughtUp = false;
  }

  /** Undefined on a host that is no chassis. */
  report(): ChassisReport | undefined {
    if (!this.identity) return undefined;
    const { guard, cut } = this.duties;
    const done = [...(this.orders?.ports.values() ?? [])].flatMap((port) => {
      const { name, version, ticket } = port;
      const swept = this.swept.get(name);
      const isDone = this.guarded.get(name) === port.isGuarded && isSweptFor(port, swept);
      const state = { version, sequence: swept?.sequence ?? undefined, failure: swept?.failure };
      return isDone && ticket !== null ? [[name, state]] : [];
    });
    return {
      name: this.identity.name.slice(0, LONGEST_NAME),
      hostname: this.identity.hostname.slice(0, LONGEST_NAME),
      bridge: this.identity.bridge.slice(0, LONGEST_NAME),
      problem: (guard.problem ?? cut.problem)?.slice(0, 2000),
      hasCaughtUp: this.hasCaughtUp,
      isWatching: this.options.isWatching,
      knowsOperatorRules: true,
      generation: this.orders?.generation ?? 0,
      plugged: [...this.guarded.keys()].filter(({ length }) => length <= LONGEST_NAME).sort(),
      done: Object.fromEntries(done),
    };
  }

  watched(): WatchedBridge[] {
    const name = this.database.isReachable && this.identity?.bridge;
    const bridge = name && this.database.bridge(name);
    if (!bridge) return [];
    const { datapath } = bridge;
    return [
      { tools: this.toolsFor(bridge), datapath, isOvns: true, ports: this.watching.on(bridge) },
    ];
  }

  onChange(listener: () => void): () => void {
    return this.listeners.add(listener);
  }

  /** Leaves the guards in the switch. */
  async close(): Promise<void> {
    await Promise.all(Object.values(this.duties).map((duty) => duty.close()));
    this.routerGuard.close();
    this.database.close();
  }

  private wake(): void {
    if (this.database.isReachable) this.identity = this.database.identity();
    for (const duty of Object.values(this.duties)) duty.wake();
  }

  private async guard(): Promise<void> {
    const bridge = this.bridge();
    const plugged = [...(bridge?.ports ?? [])];
    const { isInUse } = this.list;
    const wanted = new Map(plugged.map(([name]) => [name, isInUse && this.list.isGuarded(name)]));
    if (bridge && isInUse) {
      const ofports = plugged.flatMap(([name, port]) => (wanted.get(name) ? port.ofports : []));
      await this.routerGuard.keep(this.toolsFor(bridge), ofports);
    }
    this.guarded = wanted;
    await this.saveList();
  }

  private async cut(): Promise<void> {
    const bridge = this.bridge();
    if (!bridge || !this.isConnected) return;
    // In this loop, so that a sweep for any later orders comes after it.
    await this.watching.turn(new Conntrack(bridge.datapath, this.toolsFor(bridge)));
    const due = [...(this.orders?.ports.values() ?? [])].flatMap((port) => {
      const zone = bridge.ports.get(port.name)?.zone;
      return zone && isDue(port, this.swept.get(port.name)) ? { ...port, zone } : [];
    });
    if (due.length > 0) await this.sweep(bridge, due);
    this.hasCaughtUp = this.isConnected;
  }

  private async sweep(bridge: IntegrationBridge, due: (OrderedPort & PortToCut)[]): Promise<void> {
    const conntrack = new Conntrack(bridge.datapath, this.toolsFor(bridge));
    const failed = await this.cutter.sweep(conntrack, due);
    for (const { name, version, ticket, sequence } of due) {
      const failure = failed.has(name) ? STILL_OPEN : undefined;
      this.swept.set(name, { version, ticket, sequence, failure });
    }
  }

  /** The guards are in the switch by now, so a full disk costs only a restart's memory of them. */
  private async saveList(): Promise<void> {
    const problem = await this.list.save().catch(({ message }: Error) => message);
    if (problem && problem !== this.diskProblem) {
      this.options.say(`The chassis's guards are in place, but could not be saved: ${problem}`);
    }
    this.diskProblem = problem ?? undefined;
  }

  private bridge(): IntegrationBridge | undefined {
    if (!this.identity) return undefined;
    if (!this.database.isReachable) throw new Error("Open vSwitch's database cannot be reached.");
    const bridge = this.database.bridge(this.identity.bridge);
    if (!bridge) throw new Error(`The integration bridge ${this.identity.bridge} does not exist.`);
    return bridge;
  }

  private toolsFor({ name }: IntegrationBridge): BridgeTools {
    return new BridgeTools(this.options.runDir, name, this.options.stateDir);
  }

  private publish(): void {
    const [before, report] = [this.published, this.report()];
    if (isDeepStrictEqual(report, before)) return;
    this.published = report;
    if (report && (!before || report.problem !== before.problem)) {
      const state = report.problem ?? `ovn-controller stays in charge of ${report.bridge}.`;
      this.options.say(`This host is OVN chassis ${report.hostname}. ${state}`);
    }
    this.listeners.notify();
  }
}

function isSweptFor({ version, ticket }: OrderedPort, swept: Swept | undefined): boolean {
  return swept?.version === version && swept.ticket === ticket;
}

function isDue(port: OrderedPort, swept: Swept | undefined): boolean {
  if (port.ticket === null || port.sequence === null) return false;
  return !isSweptFor(port, swept) || swept?.sequence !== port.sequence || Boolean(swept.failure);
}
