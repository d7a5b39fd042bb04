import type { Logger } from 'pino';

import type { BackendName } from '@/lib/compile/backends/backend';
import type { Database } from '@/lib/db/database';
import {
  answerQuestion,
  offerSummary,
  QUESTION_CHANNEL,
  type StatusSummary,
} from '@/lib/db/status-question';
import type { OvnSettings } from '@/lib/model/settings';
import type { Subject } from '@/lib/model/subject';
import { OUTBOX_CHANNEL } from '@/lib/write/listeners/outbox';

import { Director } from './agent/director';
import { ChassisDirector } from './chassis/chassis-director';
import { combineFindings } from './combine';
import { OutboxFollower } from './follower';
import { Listeners } from './listeners';
import { MonitoredInterfaces } from './monitored';
import { DatabaseNews } from './news';
import { enforceOnOvn } from './ovn/enforcement';
import { settle } from './settle';
import { Stopwatch } from './stopwatch';
import { brief, summarise } from './summary';
import type { BackendParts, Finding, RunningEnforcement, WhenCompared } from './types';
import { UnfilteredInterfaces } from './unfiltered';
import { withoutOvn } from './without-ovn';

/** Gives a finding for each subject, in their order. */
type Reporter = (subjects: readonly Subject[]) => Finding[];

/** Starts all backends on one follower of the outbox, and answers for them together. */
export async function startEnforcement(
  database: Database,
  settings: OvnSettings | undefined,
  log: Logger,
): Promise<RunningEnforcement> {
  const listeners = new Listeners();
  const follower = new OutboxFollower(database);
  const { id: installationId } = await database.client.installation.findFirstOrThrow();
  const whenCompared: WhenCompared = (look) => {
    const backlog = ovn.backlog?.();
    if (backlog) void backlog.then(look);
    else look();
  };
  const notify = (): void => whenCompared(() => listeners.notify());
  const parts: BackendParts = {
    database,
    follower,
    installationId,
    log,
    notify,
    onWritten: (generation) => wake(generation),
  };

  const director = new Director(parts);
  const ovn = settings
    ? enforceOnOvn(parts, settings, {
        hasAgent: (chassis) => director.cutsConnectionsOn(chassis),
        cutByAgent: (chassis) => chassisDirector.cutOn(chassis),
      })
    : withoutOvn(parts, () => director.hasHosts);
  const chassisDirector: ChassisDirector = new ChassisDirector(
    parts,
    director,
    ovn.ports,
    () => ovn.readings().isLeader,
  );
  listeners.add(() => chassisDirector.wake());
  const unfiltered = new UnfilteredInterfaces(parts);
  const monitored = new MonitoredInterfaces(parts);
  const writes = new Listeners();
  let heardOnce: number | undefined;
  const wake = (generation?: number): void => {
    // Of a write of our own we hear twice: from its commit, and from PostgreSQL.
    const isEcho = generation !== undefined && generation === heardOnce;
    heardOnce = isEcho ? undefined : generation;
    if (isEcho) return;
    if (generation !== undefined) follower.expect(generation);
    ovn.wake();
    director.wake();
    writes.notify();
  };
  const channels = {
    [OUTBOX_CHANNEL]: (payload?: string) => wake(payload ? Number(payload) : undefined),
    [QUESTION_CHANNEL]: (id?: string) => {
      if (id)
        answerQuestion(database.pool, id).catch((err) =>
          log.warn({ err }, 'Could not answer doctor'),
        );
    },
    ...director.channels,
  };
  const news = new DatabaseNews(database, channels, (err) =>
    log.warn({ err }, 'Lost the database session that hears the other servers'),
  );

  const catchUp = async (): Promise<void> => {
    await director.catchUp();
    await ovn.backlog?.();
  };
  const ofAgents: Reporter = (subjects) => subjects.map((subject) => director.find(subject));
  const reporters: Record<BackendName, Reporter> = {
    ovn: (subjects) => chassisDirector.qualify(subjects, ovn.findings(subjects)),
    bridge: ofAgents,
    'rack-switch': ofAgents,
  };
  const findings: Reporter = (subjects) => {
    const reports = Array.from(new Set(Object.values(reporters)), (report) => report(subjects));
    return subjects.map(
      (subject, at) =>
        unfiltered.find(subject) ??
        unfiltered.qualify(subject, combineFindings(reports.map((each) => each[at] as Finding))),
    );
  };
  const summary = async (): Promise<StatusSummary> => {
    const stopped = [...ovn.departedChassis(), ...ovn.chassis().filter(({ isDead }) => isDead)];
    const troubles = await summarise({
      keys: [ovn, director, unfiltered].flatMap((source) => source.keys()),
      stopped: new Set([...stopped.map(({ name }) => name), ...director.silentHosts()]),
      findings,
      backlog: () => ovn.backlog?.(),
    });
    const problem = settings && ovn.health().problem;
    const isComplete = !settings || ovn.readings().isLeader;
    return { ...troubles, problem: problem ? brief(problem) : null, isComplete };
  };
  const canConfirm = (): boolean => settings?.southbound !== undefined || director.hasHosts;
  const stopwatch = new Stopwatch({
    follower,
    changes: listeners,
    findings,
    canConfirm,
    whenCompared,
  });

  await director.catchUp();
  await news.start();
  await ovn.start();
  offerSummary(database.pool, () => catchUp().then(summary));

  return {
    agents: director,
    activeInterfaces: {
      has: (id) => ovn.activeInterfaces.has(id) || director.isActive(id),
      [Symbol.iterator]: () => [...ovn.activeInterfaces, ...director.activeInterfaces()].values(),
    },
    watching: {
      catchUp: () => follower.catchUp(),
      sentTo: (hostId, id) => director.sentTo(hostId, id) ?? chassisDirector.sentTo(hostId, id),
      onChange: (listener) => follower.feed(async (_, step) => () => listener(step.changed)),
    },
    health: ovn.health,
    chassis: ovn.chassis,
    departedChassis: ovn.departedChassis,
    unstoredWithdrawals: ovn.unstoredWithdrawals,
    outranked: () => ovn.foreignPorts.outranked(),
    async foreignPorts() {
      await follower.catchUp();
      return ovn.foreignPorts;
    },
    async statuses(subjects) {
      await catchUp();
      return findings(subjects).map(({ status }, at) =>
        monitored.qualify(subjects[at] as Subject, status),
      );
    },
    async settle(subject, timeoutMs) {
      await catchUp();
      const current = (): Finding => findings([subject])[0] as Finding;
      return monitored.qualify(subject, await settle(current, listeners, timeoutMs, whenCompared));
    },
    subscribe: (listener) => listeners.add(listener),
    readings() {
      stopwatch.catchUp();
      return { health: ovn.health(), ovn: ovn.readings(), agents: director.readings() };
    },
    summary,
    onEnforced: (listener) => stopwatch.onEnforced(listener),
    onWrite: (listener) => writes.add(listener),
    wake,
    async close() {
      await news.close();
      await chassisDirector.close();
      await ovn.close();
      await director.close();
      stopwatch.close();
    },
  };
}
