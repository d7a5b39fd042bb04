import { readFileSync } from 'node:fs';

import type { Logger } from 'pino';

import { ANY_OPERATOR_POLICY, splitKey } from '@/lib/compile/object-key';
import { noteUuid } from '@/lib/compile/ovn/adopted';
import { compileDenyAnchors } from '@/lib/compile/ovn/deny-anchors';
import type { OvnSettings } from '@/lib/model/settings';
import type { Subject } from '@/lib/model/subject';
import { OvsdbClient, type OvsdbError, type TlsOptions } from '@/lib/ovsdb';

import type { BackendParts, OvnBackend } from '../types';
import { AdoptedPorts } from './adoption/adopted-ports';
import { loadAdoptions } from './adoption/load';
import { findingWithAdopted } from './adoption/qualify';
import { ChassisPorts, type Examined } from './chassis-ports';
import { ChassisStore } from './chassis-store';
import { Cuts, type CutsParts } from './cuts/cuts';
import { DefaultAllow } from './default-allow';
import { DesiredState } from './desired';
import { Differences } from './differences';
import { FormerMembers } from './former-members';
import { areReportsOff } from './global-options';
import { compileObjects } from './load';
import { OvnMeter } from './meter';
import { Neighbours } from './neighbours';
import { globalRow, NORTHBOUND_TABLES } from './northbound';
import { isCountUnchecked, Numbering } from './numbering';
import { OperatorRows } from './operator-rows';
import { Surveyor } from './progress';
import { Reconciler } from './reconciler';
import { Rosters } from './rosters';
import { Southbound } from './southbound';
import { readStamp } from './stamp';
import { problemOf, type Situation } from './status';
import { UnstampedRows } from './unstamped';
import { WatchRows } from './watch-rows';
import { NorthboundWriter } from './writer';

/** A full sync of a large installation keeps ovsdb-server busy for seconds. */
const TIMING = { probeIntervalMs: 5000, requestTimeoutMs: 60_000 };
const SWEEP_MS = 5000;

/** Connects the parts. Every server watches OVN and can answer for it; only the leader writes. */
export function enforceOnOvn(
  parts: BackendParts,
  settings: OvnSettings,
  agents: Pick<CutsParts, 'hasAgent' | 'cutByAgent'>,
): OvnBackend {
  const { database, follower, installationId, log, notify } = parts;
  const connection = { ...TIMING, tls: readTls(settings) };
  const client = new OvsdbClient({
    ...connection,
    remote: settings.northbound,
    database: 'OVN_Northbound',
    tables: NORTHBOUND_TABLES,
  });
  const chassisChanged = (): void => {
    if (client.ready && reconciler.isLeader && numbering.needsWrite) reconciler.wake();
    chassisStore?.wake();
    if (!formerMembers.isEmpty && isAllWritten() && !isCountUnchecked(client, installationId))
      formerMembers.forgetConfirmed(globalRow(client)?.nb_cfg ?? 0);
    notify();
  };
  const southbound = settings.southbound
    ? new Southbound({ ...connection, remote: settings.southbound }, chassisChanged)
    : undefined;

  const db = database.client;
  const chassisStore = southbound && new ChassisStore(db, southbound, log);
  const desired = new DesiredState(installationId);
  desired.setDerived('deny-anchors', compileDenyAnchors(installationId));
  const differences = new Differences(client, desired);
  const adopted = new AdoptedPorts(client, desired);
  const defaultAllow = new DefaultAllow(client, desired);
  const watchRows = new WatchRows(desired);
  const operatorRows = new OperatorRows(desired);
  operatorRows.follow(false);
  /** The rows that follow from the interfaces, whenever any has changed. */
  const followInterfaces = (touched: readonly string[]): string[] =>
    watchRows.follow(touched).concat(operatorRows.follow(watchRows.isWatching));
  const rosters = new Rosters({ live: client, desired, differences, southbound });
  const formerMembers = new FormerMembers({
    live: client,
    desired,
    southbound,
    portName: (id) => adopted.portName(id),
  });
  const isAllWritten = (): boolean =>
    client.ready && !differences.backlog() && differences.outstanding().size === 0;
  const stamped = (): number =>
    readStamp(installationId, globalRow(client)?.external_ids)?.generation ?? -1;
  const unstamped = new UnstampedRows(stamped);
  follower.feed(async (snapshot, step) => {
    const { changed } = step;
    const compiled = await compileObjects(snapshot, installationId, changed);
    const adoptions = await loadAdoptions(snapshot, changed);
    const policies = await operatorRows.load(snapshot, changed);
    for (const key of changed ? [] : desired.keys()) {
      if (!compiled.has(key)) compiled.set(key, undefined);
    }
    for (const [object, result] of compiled) {
      if (result?.error) log.error({ err: result.error, object }, 'Cannot compile an object');
    }
    return () => {
      if (step.isRollback) reconciler.startOver();
      const isKnown = client.ready && !differences.backlog();
      // What a policy names may have changed and changed back, too.
      const reached = policies ? [...compiled.keys(), ANY_OPERATOR_POLICY] : compiled.keys();
      unstamped.note(step, reached, isKnown ? differences.outstanding() : undefined);
      const touched = formerMembers.watch(compiled.keys(), () =>
        adopted.apply(compiled, adoptions),
      );
      for (const [policy, ids] of operatorRows.take(policies)) formerMembers.left(policy, ids);
      const derived = [...defaultAllow.follow(touched), ...followInterfaces(touched)];
      // Otherwise every row is compared once the replica has loaded.
      if (client.ready) differences.desiredChanged([...touched, ...derived]);
      southbound?.retire(
        changed?.flatMap((key) => (key.startsWith('chassis:') ? splitKey(key).id : [])),
      );
      notify();
    };
  });
  const numbering = new Numbering({
    client,
    installationId,
    differences,
    reported: () => southbound?.reportedSequences(),
    wake: () => reconciler.wake(),
  });
  const cuts: Cuts = new Cuts({
    live: client,
    desired,
    differences,
    southbound,
    operatorRows,
    ...agents,
    isLeader: () => client.ready && reconciler.isLeader,
  });
  const sweeping = setInterval(() => cuts.sweep(Date.now()) && reconciler.wake(), SWEEP_MS).unref();
  const writer = new NorthboundWriter(
    { client, db, desired, differences, numbering, cuts, formerMembers },
    settings.overwrite,
  );
  const mayShare = settings.share ?? false;
  const neighbours = new Neighbours({ live: client, db, installationId, log, mayShare });
  const reconciler = new Reconciler({
    database,
    client,
    follower,
    writer,
    neighbours,
    log,
    backlog: () => differences.backlog(),
    onProgress: notify,
  });
  const meter = new OvnMeter({
    live: client,
    installationId,
    writer,
    follower,
    outstanding: () => differences.outstanding(),
    isLeader: () => reconciler.isLeader,
  });

  client.on('ready', () => {
    followInterfaces(adopted.liveChanged());
    defaultAllow.follow();
    cuts.follow();
    formerMembers.follow();
    differences.liveReloaded();
    meter.liveReloaded();
    reconciler.wake();
  });
  client.on('update', (changes) => {
    const touched = adopted.liveChanged(changes);
    differences.desiredChanged([...touched, ...followInterfaces(touched)]);
    differences.desiredChanged([...defaultAllow.follow(), ...cuts.follow(changes)]);
    differences.liveChanged(changes);
    formerMembers.follow();
    meter.liveChanged(changes);
    if (differences.backlog() || writer.hasDiverged || writer.hasWork(follower.generation))
      reconciler.wake();
    notify();
  });
  client.on('disconnected', notify);

  const situation = (): Situation => ({
    northbound: client.ready ? 'connected' : 'unreachable',
    southbound: !southbound ? 'not_configured' : southbound.isKnown ? 'connected' : 'unreachable',
    hasDiverged: writer.hasDiverged,
    isHeldBack: neighbours.areInTheWay,
    refusal: reconciler.refusal,
    issued: globalRow(client)?.nb_cfg ?? 0,
    translated: globalRow(client)?.sb_cfg ?? -1,
    isCountUnchecked: isCountUnchecked(client, installationId),
    areReportsOff: areReportsOff(globalRow(client)?.options),
    departed: southbound?.absent() ?? [],
    placementOf: (id) => southbound?.placementOf(adopted.portName(id)),
    placementAt: (binding) => southbound?.placementAt(binding),
  });
  const examine = (subjects: readonly Subject[]): Examined[] => {
    const due = new Set(cuts.due().flatMap((port) => [port, noteUuid(port)]));
    const mayChange = [writer.inFlight, unstamped.now(), due];
    const surveyor = new Surveyor(
      desired,
      differences,
      rosters,
      mayChange,
      uncutInterfaces(),
      formerMembers,
      operatorRows,
    );
    const now = situation();
    return subjects.map((subject) => {
      const survey = surveyor.survey(subject);
      return { survey, finding: findingWithAdopted(subject, survey, now, adopted, operatorRows) };
    });
  };

  const uncutInterfaces = (): Map<string, number> => {
    const byPort = cuts.uncut();
    const ids = byPort.size > 0 ? [...adopted.interfacesOf(new Set(byPort.keys()))] : [];
    return new Map(ids.map((id) => [id, byPort.get(adopted.portName(id)) ?? 0]));
  };

  return {
    ports: new ChassisPorts({ desired, adopted, southbound, cuts, operatorRows, examine }),
    activeInterfaces: adopted.interfacesOf(southbound?.activeInterfaces ?? new Set()),
    foreignPorts: adopted,
    // Two servers may see OVN at different moments, and would undo each other.
    unstoredWithdrawals: () => (reconciler.isLeader ? adopted.unstoredWithdrawals() : []),
    health() {
      const now = situation();
      return { northbound: now.northbound, southbound: now.southbound, problem: problemOf(now) };
    },
    chassis: () => southbound?.chassis(situation().translated) ?? [],
    departedChassis: () => southbound?.departed() ?? [],
    backlog: () => differences.backlog(),
    findings: (subjects) => examine(subjects).map(({ finding }) => finding),
    keys: () => desired.keys().concat(operatorRows.keys()),
    readings: () => meter.read(),
    async start() {
      meter.start();
      await reconciler.start();
      logConnection(client, 'northbound', log);
      client.start();
      if (southbound) logConnection(southbound.client, 'southbound', log);
      southbound?.client.start();
    },
    wake: () => reconciler.wake(),
    async close() {
      await reconciler.flush();
      client.close();
      southbound?.client.close();
      numbering.close();
      clearInterval(sweeping);
      await chassisStore?.close();
      await reconciler.close();
    },
  };
}

export function readTls({ tls }: OvnSettings): TlsOptions | undefined {
  return (
    tls && {
      key: readFileSync(tls.keyFile, 'utf8'),
      cert: readFileSync(tls.certificateFile, 'utf8'),
      ca: readFileSync(tls.caFile, 'utf8'),
    }
  );
}

interface Connecting {
  on(event: 'ready', listener: () => void): unknown;
  on(event: 'disconnected' | 'connect-failed', listener: (reason: OvsdbError) => void): unknown;
}

/** Says why a database is out of reach once for each cause, not at every attempt. */
function logConnection(client: Connecting, name: string, log: Logger): void {
  const causes = new Set<string>();
  const report = ({ message }: OvsdbError): void => {
    if (!causes.has(message)) log.warn(`OVN's ${name} database is unreachable: ${message}`);
    causes.add(message);
  };
  client.on('disconnected', report);
  client.on('connect-failed', report);
  client.on('ready', () => {
    causes.clear();
    log.info(`Connected to OVN's ${name} database`);
  });
}
