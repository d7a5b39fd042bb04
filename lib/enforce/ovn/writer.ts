import { randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';
import type { Operation } from '@/lib/ovsdb';

import { isInOurHistory } from '../history';
import type { Term } from '../leadership';
import type { DesiredState } from './desired';
import type { Differences } from './differences';
import { globalRow, type NorthboundClient } from './northbound';
import { isCountable, leapPast } from './sequence';
import { readStamp, type Stamp, stampLabels } from './stamp';

interface WriterParts {
  client: NorthboundClient;
  db: Db;
  desired: DesiredState;
  differences: Differences;
  /** The highest `nb_cfg` that any chassis reports. */
  highestReported(): number;
}

const NONE: ReadonlySet<string> = new Set();

/** Writes all that differs in one transaction, unless the northbound database is ahead of us. */
export class NorthboundWriter {
  /** The rows of the transaction on its way: they may be about to differ from what we see. */
  inFlight = NONE;
  private verdict: { on: string; isOurs: boolean } | undefined;
  /** A verdict that was on its way during a reset is about a database that may be gone. */
  private resets = 0;
  /** How many of the count's setbacks our writes have leapt clear of. */
  private setbacksCleared = 0;

  constructor(
    private readonly parts: WriterParts,
    private mayOverwrite: boolean,
  ) {}

  /** The northbound database was written from a state that our database has never had. */
  get hasDiverged(): boolean {
    return this.verdict?.isOurs === false && this.verdict.on === this.caseOf(this.stamp());
  }

  /** A chassis holds a number from before a restore, which others' counting could soon reach. */
  get mustLeap(): boolean {
    const { client, differences, highestReported } = this.parts;
    const isCleared = differences.setbacks === this.setbacksCleared;
    return !isCleared && highestReported() > (globalRow(client)?.nb_cfg ?? 0);
  }

  hasWork(generation: number): boolean {
    const { differences } = this.parts;
    return (
      differences.outstanding().size > 0 ||
      differences.needsNewSequence() ||
      this.mustLeap ||
      // Even with no row to change, a new stamp fences out a deposed server's late transaction.
      this.stamp()?.generation !== generation
    );
  }

  /** Forgets what it concluded about the stamp. Call when a term ends or the database goes back. */
  reset(): void {
    this.resets++;
  }

  /** Whether we may write over the stamp as it stands. Leave to overwrite is good once. */
  async checkStamp(): Promise<boolean> {
    const stamp = this.stamp();
    const on = this.caseOf(stamp);
    if (this.verdict?.on !== on || !this.verdict) {
      const isOurs = !stamp || this.mayOverwrite || (await isInOurHistory(this.parts.db, stamp));
      this.verdict = { on, isOurs };
    }
    return this.verdict.isOurs && on === this.caseOf(this.stamp());
  }

  async write(term: Term, generation: number): Promise<void> {
    const { client, differences } = this.parts;
    const stamp = { epoch: term.epoch, token: term.token, generation };
    const operations = [
      client.ops.comment(`portcullis: generation ${generation}`),
      ...this.advance(stamp),
      ...differences.operations(),
      ...this.requireDefaultDeny(),
    ];
    const { setbacks } = differences;
    const on = this.caseOf(stamp);
    this.inFlight = differences.outstanding();
    try {
      await client.transact(operations);
      this.verdict = { on, isOurs: true };
      this.mayOverwrite = false;
      this.setbacksCleared = setbacks;
    } finally {
      this.inFlight = NONE;
    }
  }

  private caseOf(stamp: Stamp | undefined): string {
    return JSON.stringify([this.resets, stamp]);
  }

  private stamp(): Stamp | undefined {
    return readStamp(this.parts.desired.installationId, globalRow(this.parts.client)?.external_ids);
  }

  /** Fails the transaction unless the stamp is the one we checked; then moves it and `nb_cfg` on. */
  private advance(stamp: Stamp): Operation[] {
    const { client, desired, differences, highestReported } = this.parts;
    const labels = stampLabels(desired.installationId, stamp);
    const global = globalRow(client);
    // A wipe or a restore takes the count back, and a chassis's old number must not pass for a new one.
    const [issued, reported] = [global?.nb_cfg ?? 0, highestReported()];
    const mayRepeat = differences.setbacks > this.setbacksCleared || reported > issued;
    const next = mayRepeat ? leapPast(Math.max(issued, reported)) : issued + 1;
    if (!global) {
      return [client.ops.insert('NB_Global', randomUUID(), { nb_cfg: next, external_ids: labels })];
    }
    const fence = client.ops.wait('NB_Global', [['external_ids', '==', global.external_ids]]);
    const move = (add: number): Operation =>
      client.ops.mutate('NB_Global', global.uuid, {
        nb_cfg: { add },
        external_ids: { set: labels },
      });
    if (isCountable(issued)) return [fence, move(next - issued)];
    const restart = client.ops.update('NB_Global', global.uuid, { nb_cfg: leapPast(reported) });
    return [fence, restart, move(0)];
  }

  /** Runs last, so no transaction commits unless it leaves the default deny standing. */
  private requireDefaultDeny(): Operation[] {
    const { client, desired } = this.parts;
    const acls = desired.defaultDeny.rows.filter((row) => row.table === 'ACL');
    return [
      client.ops.wait('Port_Group', [
        ['_uuid', '==', desired.installationId],
        ['acls', 'includes', acls.map(({ uuid }) => uuid)],
      ]),
      ...acls.map(({ uuid, columns }) =>
        client.ops.wait('ACL', [
          ['_uuid', '==', uuid],
          ['match', '==', columns.match],
          ['action', '==', columns.action],
        ]),
      ),
    ];
  }
}
