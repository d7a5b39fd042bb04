import { agentTracer } from '@/lib/backends/agent/tracer';
import { closeLastTerm } from '@/lib/backends/history';
import { ovnTracer } from '@/lib/backends/ovn/tracer';
import { startEnforcement } from '@/lib/backends/start';
import { DEFAULT_DRIVER_ORDER } from '@/lib/binding/registry';
import { openDatabase } from '@/lib/db/database';
import type { Settings } from '@/lib/model/settings';
import type { Runtime } from '@/lib/runtime';
import { createMetrics } from '@/lib/runtime/metrics';
import { ReadinessCheck } from '@/lib/runtime/readiness';
import { StatusWatch } from '@/lib/runtime/status-watch';
import { TrafficExporter } from '@/lib/traffic/exporter';
import { TrafficRecorder } from '@/lib/backends/recording/recorder';
import { createStore } from '@/lib/write/store';
import { inFairTurns } from '@/lib/write/turns';
import { AnalysisPool } from './analyses/pool';
import { ExpiryTimer, removeDueRules } from './expiry-timer';
import { JobRunner } from './jobs/runner';
import { OidcChecker } from './oidc-checker';
import { OutageLog } from './outage-log';
import { Pruner } from './pruner';
import { followWithdrawals } from './withdrawals';

export interface StartedRuntime extends Runtime {
  close(): Promise<void>;
}

/** Opens the database, migrates it, and starts enforcing. */
export async function startRuntime(settings: Settings): Promise<StartedRuntime> {
  const outages = new OutageLog(settings.logLevel);
  const { log } = outages;
  const database = await openDatabase({
    databaseUrl: settings.databaseUrl,
    dataDir: settings.dataDir,
    onError: (err) =>
      log.error(
        { err },
        settings.databaseUrl
          ? 'A database session was lost'
          : 'The embedded database is in trouble',
      ),
  });
  try {
    const readiness = await ReadinessCheck.start(database);
    outages.watch(async () => (await readiness.check()) !== 'database_unreachable');
    await closeLastTerm(database.client);
    // What expired while no server ran goes before anything is enforced or served.
    const { limits, driverOrder = DEFAULT_DRIVER_ORDER } = settings;
    const offline = {
      limits,
      activeInterfaces: new Set<string>(),
      binder: { driverOrder, chassis: () => [] },
    };
    await removeDueRules(
      createStore(database, offline, () => {}),
      log,
    );

    const enforcement = await startEnforcement(database, settings.ovn, log);
    const { activeInterfaces, chassis, outranked } = enforcement;
    const shared = { limits, activeInterfaces, binder: { driverOrder, chassis }, outranked };
    const afterCommit = enforcement.wake;
    const analyses = new AnalysisPool();
    const store = inFairTurns(createStore(database, shared, afterCommit, analyses.run));
    const jobs = new JobRunner({
      store,
      shared,
      database,
      databaseUrl: settings.databaseUrl,
      afterCommit,
    });
    const expiry = new ExpiryTimer(store, log);
    enforcement.onWrite(() => expiry.wake());
    expiry.wake();
    const stopWithdrawals = followWithdrawals(store, enforcement, log);
    const pruner = new Pruner({
      db: database.client,
      log,
      activityDays: settings.activityDays ?? 0,
      stampToken: () => enforcement.readings().ovn.stampToken,
    });
    const exporter = new TrafficExporter(database.client, settings.trafficLog, log);
    const recorder = new TrafficRecorder(database, enforcement.watching, (records) =>
      exporter.take(records),
    );
    const oidcChecker = new OidcChecker({ ...store, db: database.client, log }, settings.oidc);
    void oidcChecker.run();
    return {
      ...store,
      runJob: jobs.run,
      settings,
      enforcement,
      statusWatch: new StatusWatch({ store, enforcement }),
      tracer: agentTracer(enforcement.agents, ovnTracer(settings.ovn, enforcement)),
      recorder,
      log,
      metrics: createMetrics(enforcement),
      readiness,
      db: database.client,
      async close() {
        await jobs.close();
        await analyses.close();
        await oidcChecker.close();
        await recorder.close();
        await exporter.close();
        await pruner.close();
        await expiry.close();
        await stopWithdrawals();
        await enforcement.close();
        outages.close();
        await database.close();
      },
    };
  } catch (error) {
    outages.close();
    await database.close();
    throw error;
  }
}
