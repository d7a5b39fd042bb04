import { HEARTBEAT_MS, type PortTraffic, type Sight } from '@/lib/formats/traffic-protocol';

import { BatchQueue } from './batch-queue';
import { PortTally } from './port-tally';
import type { Recorder, Sighting, WatchedPort } from './types';

/** For the datapath's cache to follow new flows. */
const SETTLING_MS = 3000;
/** While the server takes nothing, repeats are merged for this long. */
const OUTAGE_BATCH_MS = 60_000;

interface Account {
  tally: PortTally;
  sees: Sight | undefined;
  version: string | undefined;
  versionSince: number;
  monitoredAt: number;
  /** The earliest that anything in the tally may have happened. */
  earliest: number;
  isSure: boolean;
  lost: number;
  missedSince: number | undefined;
}

/** Keeps what has been seen on each interface, and closes it into batches. */
export class Ledger implements Recorder {
  readonly queue = new BatchQueue();
  private readonly accounts = new Map<string, Account>();
  private from = Date.now();

  record(port: WatchedPort, sighting: Sighting, since: number, isSure = true): void {
    const account = this.accountOf(port);
    account.isSure &&= isSure;
    account.earliest = Math.min(account.earliest, since);
    account.tally.add(sighting, Date.now());
  }

  lose(id: string, count: number): void {
    const account = this.accounts.get(id);
    if (account) account.lost += count;
  }

  miss(id: string, since: number): void {
    const account = this.accounts.get(id);
    if (account) account.missedSince ??= since;
  }

  /** Takes what is watched from now on, and closes a batch if one is due. */
  turnPage(watched: readonly { port: WatchedPort; sees: Sight | undefined }[], now: number): void {
    const sights = new Map(watched.map(({ port, sees }) => [port.id, sees]));
    for (const { port } of watched) this.accountOf(port);
    const accounts = [...this.accounts];
    const hasChanged = accounts.some(([id, { sees }]) => sees !== sights.get(id));
    const hasNews = accounts.some(
      ([, at]) => at.sees && (at.tally.size + at.lost > 0 || at.missedSince),
    );
    const patience = this.queue.first ? OUTAGE_BATCH_MS : hasNews ? 0 : HEARTBEAT_MS;
    if (!hasChanged && now - this.from < patience) return;

    const ports = accounts.flatMap(([id, account]) => close(id, account));
    if (ports.length > 0) this.queue.add(this.from, now, ports);
    for (const [id, account] of accounts) {
      if (sights.has(id)) account.sees = sights.get(id);
      else this.accounts.delete(id);
    }
    this.from = now;
    // So that the server knows at once.
    if (hasChanged)
      this.queue.add(
        now,
        now,
        [...this.accounts].flatMap(([id, at]) => close(id, at)),
      );
  }

  private accountOf({ id, version, isMonitored }: WatchedPort): Account {
    const account = this.accounts.get(id) ?? {
      tally: new PortTally(),
      sees: undefined,
      version,
      versionSince: Date.now(),
      monitoredAt: -Infinity,
      earliest: Infinity,
      isSure: true,
      lost: 0,
      missedSince: undefined,
    };
    if (account.version !== version) Object.assign(account, { version, versionSince: Date.now() });
    if (isMonitored) account.monitoredAt = Date.now();
    this.accounts.set(id, account);
    return account;
  }
}

function close(id: string, account: Account): PortTraffic | [] {
  const { sees, version, versionSince, monitoredAt, earliest, isSure, lost, missedSince } = account;
  if (!sees) return [];
  Object.assign(account, { earliest: Infinity, isSure: true, lost: 0, missedSince: undefined });
  const isSettled = isSure && versionSince + SETTLING_MS < earliest;
  const records = account.tally.take();
  return {
    id,
    sees,
    version: isSettled ? version : undefined,
    wasMonitored: monitoredAt + SETTLING_MS >= earliest,
    records,
    lost: lost || undefined,
    missedSince,
  };
}
