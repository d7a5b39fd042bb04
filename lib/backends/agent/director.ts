import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Answer, Question } from '@/lib/formats/agent-protocol';
import { isNamedAfter } from '@/lib/formats/chassis-protocol';
import { ServiceError } from '@/lib/model/errors';
import type { Subject } from '@/lib/model/subject';

import type { Agents, AgentState, Removal, Sent } from '../agent-types';
import type { ChassisAgents, EnrolledChassis, OrderStream } from '../chassis-types';
import { closeTerm } from '../history';
import type { AgentReadings, BackendParts, Finding } from '../types';
import { withTapCondition } from './adopted';
import { DirectedState } from './desired';
import { Gateway } from './gateway';
import { compileForAgents } from './load';
import { QUESTIONS_CHANNEL } from './questions';
import { readAgents } from './readings';
import { AgentReports, REPORTS_CHANNEL } from './reports';
import { agentsFinding, confirmationOf, withRemovals } from './status';

/** Silence sends no notification, and a failed read must be tried again. */
const SWEEP_MS = 2000;

/** Compiles interfaces for their hosts. Every server does, so an agent may connect to any. */
export class Director implements Agents, ChassisAgents {
  readonly gateway: Gateway;
  /** What to do on each of PostgreSQL's notifications. */
  readonly channels = {
    [REPORTS_CHANNEL]: (): void => this.inBackground(this.reports.refresh()),
    [QUESTIONS_CHANNEL]: (): void => this.inBackground(this.gateway.questions.relay()),
  };

  private readonly desired = new DirectedState();
  private readonly reports: AgentReports;
  private readonly running = new Set<Promise<void>>();
  private hasRecalled = false;
  private readonly sweep = setInterval(
    () => this.hasHosts && this.inBackground(this.catchUp()),
    SWEEP_MS,
  ).unref();

  constructor(private readonly parts: BackendParts) {
    this.reports = new AgentReports(parts.database.client, () => {
      this.gateway.endOutdated();
      this.prune();
      parts.notify();
    });
    this.gateway = new Gateway(parts, this.desired, this.reports);
    parts.follower.feed(async (db, step) => {
      const compiled = await compileForAgents(db, this.desired, step.changed, parts.log);
      return () => {
        if (step.isRollback) this.rolledBack();
        this.gateway.push(this.desired.apply(compiled, step));
        this.prune();
        parts.notify();
      };
    });
  }

  get hasHosts(): boolean {
    return this.desired.hosts.size > 0;
  }

  /** Resolves once every write and report from before the call is known. */
  async catchUp(): Promise<void> {
    await this.parts.follower.catchUp();
    if (this.hasHosts) await this.reports.refresh();
    if (!this.hasRecalled) this.desired.removals.recall(this.desired, this.reports.states);
    this.hasRecalled = true;
  }

  wake(): void {
    this.inBackground(this.parts.follower.catchUp());
  }

  find({ kind, id }: Subject): Finding {
    const cases = this.desired.readersOf(objectKey(kind, id)).map((tracked) => ({
      tracked: withTapCondition(
        tracked,
        this.reports.states.get(tracked.hostId),
        tracked.id === id,
      ),
      host: this.desired.hosts.get(tracked.hostId)?.name ?? '',
      agent: this.reports.states.get(tracked.hostId),
    }));
    const removed = [
      ...this.desired.removals.readersOf(objectKey(kind, id)).map(({ hostId }) => hostId),
      ...this.desired.lifted.hostsBehind(objectKey(kind, id)),
    ].map((hostId) => ({
      host: this.desired.hosts.get(hostId)?.name ?? '',
      agent: this.reports.states.get(hostId),
    }));
    return withRemovals(agentsFinding(cases, kind === 'port_security'), removed);
  }

  removalsOn(hostId: string): Removal[] {
    return this.desired.removals.on(hostId);
  }

  cutsConnectionsOn(chassis: string): boolean {
    return this.enrolledChassis().some(
      ({ isLive, report }) =>
        isLive && report.hasCaughtUp && !report.problem && report.name === chassis,
    );
  }

  /** Revoking its token, or deleting its host, is how an operator does without an agent. */
  enrolledChassis(): EnrolledChassis[] {
    return [...this.desired.hosts].flatMap(([hostId, { name, tokenDigest }]) => {
      const { isLive = false, report: whole } = this.reports.states.get(hostId) ?? {};
      const report = whole?.chassis;
      return report && tokenDigest && isNamedAfter(name, report) ? { hostId, isLive, report } : [];
    });
  }

  streamOf(hostId: string): OrderStream | undefined {
    return this.gateway.streamOf(hostId);
  }

  sentTo(hostId: string, id: string): { version?: string } | undefined {
    const tracked = this.desired.objects.get(id);
    return tracked?.hostId === hostId ? { version: tracked.object?.version } : undefined;
  }

  isActive(id: string): boolean {
    const tracked = this.desired.objects.get(id);
    if (!tracked || tracked.object?.guard.kind === 'shut') return false;
    const agent = this.reports.states.get(tracked.hostId);
    // Any version will do: an interface does not go down each time that a rule changes.
    return agent?.isLive === true && agent.report?.objects[id]?.state === 'enforced';
  }

  activeInterfaces(): string[] {
    return [...this.desired.objects.keys()].filter((id) => this.isActive(id));
  }

  keys(): ObjectKey[] {
    return this.desired.keys();
  }

  silentHosts(): string[] {
    return [...this.desired.hosts].flatMap(([id, { name }]) =>
      this.reports.states.get(id)?.isLive ? [] : name,
    );
  }

  readings(): AgentReadings {
    return readAgents(this.desired, this.reports.states);
  }

  async states(): Promise<ReadonlyMap<string, AgentState>> {
    await this.catchUp();
    return this.reports.states;
  }

  async sent(ids: readonly string[]): Promise<Map<string, Sent>> {
    await this.catchUp();
    return new Map(
      ids
        .flatMap((id) => this.desired.objects.get(id) ?? [])
        .map((tracked) => {
          const { id, hostId } = tracked;
          // Pages show these, and instance data holds a secret.
          const object = tracked.object && { ...tracked.object, instance: undefined };
          const agent = this.reports.states.get(hostId);
          const shared = tracked.operator && {
            ruleSets: [tracked.operator.rules.ruleSet],
            lists: tracked.operator.rules.lists,
          };
          return [id, { hostId, object, shared, confirmation: confirmationOf({ tracked, agent }) }];
        }),
    );
  }

  async ask(hostId: string, question: Question): Promise<Answer> {
    if ((await this.states()).get(hostId)?.isLive)
      return this.gateway.questions.ask(hostId, question);
    throw new ServiceError('ServiceUnavailable', "The host's agent is not connected.");
  }

  async close(): Promise<void> {
    clearInterval(this.sweep);
    await this.gateway.close();
    await Promise.all(this.running);
  }

  private prune(): void {
    this.desired.removals.prune(this.desired, this.reports.states);
    this.desired.lifted.prune(this.reports.states);
  }

  /** Each agent connects again, and is turned away if it holds what the database has lost. */
  private rolledBack(): void {
    const { database, follower, log } = this.parts;
    log.error(
      'The database has gone back to an older state. Switches keep any newer rules; run portcullis doctor',
    );
    this.gateway.endAll("The server's database has gone back to an older state.");
    this.inBackground(closeTerm(database.client, follower.newestToken));
  }

  private inBackground(work: Promise<void>): void {
    const running = work
      .catch((err) => this.parts.log.warn({ err }, 'Could not bring the agents up to date'))
      .finally(() => this.running.delete(running));
    this.running.add(running);
  }
}
