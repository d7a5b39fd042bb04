import type { Logger } from 'pino';

import type { ObjectKey } from '@/lib/compile/object-key';
import type { Database } from '@/lib/db/database';
import type { StatusSummary } from '@/lib/db/status-question';
import type { Chassis, DepartedChassis } from '@/lib/model/chassis';
import type { IdSet } from '@/lib/model/context';
import type { ForeignPorts } from '@/lib/model/foreign-ports';
import type { Subject } from '@/lib/model/subject';
import type { Watching } from './recording/lane';

import type { Agents } from './agent-types';
import type { OvnPorts } from './chassis-types';
import type { OutboxFollower } from './follower';

export interface Status {
  readonly state: 'pending' | 'applied' | 'enforced' | 'monitoring' | 'failed' | 'no_switch';
  /** One sentence on why it stands there. */
  readonly reason: string;
  /** The chassis and agents that hold an affected interface and have confirmed. */
  readonly confirmed: readonly string[];
  /** Those that hold one and have not. */
  readonly lagging: readonly string[];
}

export interface BackendHealth {
  readonly northbound: 'connected' | 'unreachable' | 'not_configured';
  readonly southbound: 'connected' | 'unreachable' | 'not_configured';
  /** A sentence for every user when changes are not reaching the switch, or null. */
  readonly problem: string | null;
}

/** Checks no permission: callers pass only subjects that the actor may see. */
export interface Enforcement {
  readonly agents: Agents;
  health(): BackendHealth;
  /** Empty while the southbound database is out of reach. */
  chassis(): Chassis[];
  departedChassis(): DepartedChassis[];
  /** Never older than the last committed write. Call it outside any transaction. */
  foreignPorts(): Promise<ForeignPorts>;
  outranked: ForeignPorts['outranked'];
  /** In the order of `subjects`, and never older than the last committed write. */
  statuses(subjects: readonly Subject[]): Promise<Status[]>;
  /** Waits until the subject's status will move no further by itself, or the time is up. */
  settle(subject: Subject, timeoutMs: number): Promise<Status>;
  /** Calls back whenever any status may have changed. Returns the way to stop. */
  subscribe(listener: () => void): () => void;
}

export interface OvnReadings {
  readonly isLeader: boolean;
  readonly pendingWrites: number;
  readonly driftRepairs: number;
  /** Of the term that last wrote to OVN, if that is known. */
  readonly stampToken?: string;
}

export type AgentReadings = Readonly<Record<'live' | 'silent' | 'pendingWrites', number>>;

/** What the metrics are made from. */
export interface Readings {
  readonly health: BackendHealth;
  readonly ovn: OvnReadings;
  readonly agents: AgentReadings;
}

/** The launcher's side of it. */
export interface RunningEnforcement extends Enforcement {
  /** The interfaces that a chassis or an agent holds, with their flows installed. */
  readonly activeInterfaces: IdSet;
  readonly watching: Watching;
  readings(): Readings;
  /** The adopted interfaces whose ports have gone, changed or returned since the database was told. */
  unstoredWithdrawals(): [id: string, isWithdrawn: boolean][];
  /** Looks at the status of every object. It reads only memory. */
  summary(): Promise<StatusSummary>;
  /** Calls back for each write that comes to be enforced, with the time that this took. */
  onEnforced(listener: (seconds: number) => void): void;
  /** Calls back after any server's commit, and whenever one may have been missed. */
  onWrite(listener: () => void): void;
  /** Call after each commit, with its outbox entry if it has one. */
  wake(generation?: number): void;
  close(): Promise<void>;
}

/** One backend's word on a subject. */
export interface Finding {
  readonly status: Status;
  /** Its part of the affected interfaces: none; some, all known to be unplugged; or perhaps held. */
  readonly share: 'none' | 'unplugged' | 'held';
  /** Waiting would not move the status. */
  readonly isStuck: boolean;
}

/** Puts off a look at statuses while a large change is being compared. */
export type WhenCompared = (look: () => void) => void;

export interface BackendParts {
  readonly database: Database;
  readonly follower: OutboxFollower;
  readonly installationId: string;
  readonly log: Logger;
  /** Says that some status may have changed. */
  notify(): void;
  /** For a backend that queues keys itself. Only PostgreSQL would tell the others of it. */
  onWritten(generation: number): void;
}

export interface OvnBackend extends Pick<
  RunningEnforcement,
  | 'activeInterfaces'
  | 'health'
  | 'chassis'
  | 'departedChassis'
  | 'unstoredWithdrawals'
  | 'wake'
  | 'close'
> {
  readonly foreignPorts: ForeignPorts;
  readonly ports: OvnPorts;
  /** Set while a large change is being compared. `findings` would finish that in one stretch. */
  backlog?(): Promise<void> | undefined;
  findings(subjects: readonly Subject[]): Finding[];
  /** Every object that it has a finding on. */
  keys(): ObjectKey[];
  readings(): OvnReadings;
  /** Call once the follower has loaded. */
  start(): Promise<void>;
}
