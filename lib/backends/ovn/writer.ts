import { randomUUID } from 'node:crypto';

import type { Db } from '@/lib/db/database';
import type { Operation } from '@/lib/ovsdb';

import { isInOurHistory, type Term } from '../history';
import type { Cuts } from './cuts/cuts';
import type { DesiredState } from './desired';
import type { Differences } from './differences';
import type { FormerMembers } from './former-members';
import { globalRow, type NorthboundClient } from './northbound';
import type { NoteLabels } from './note';
import type { Numbering } from './numbering';
import { readStamp, type Stamp, stampLabels } from './stamp';

interface WriterParts {
  client: NorthboundClient;
  db: Db;
  desired: DesiredState;
  differences: Differences;
  numbering: Numbering;
  cuts: Pick<Cuts, 'due' | 'note' | 'plan' | 'written'>;
  formerMembers: Pick<FormerMembers, 'noteFor'>;
}

const NONE: ReadonlySet<string> = new Set();

/** Writes all that differs in one transaction, unless the northbound database is ahead of us. */
export class NorthboundWriter {
  /** The rows of the transaction on its way: they may be about to differ from what we see. */
  inFlight = NONE;
  private verdict: { on: string; isOurs: boolean } | undefined;
  /** A verdict that was on its way during a reset is about a database that may be gone. */
  private resets = 0;

  constructor(
    private readonly parts: WriterParts,
    private mayOverwrite: boolean,
  ) {}

  /** The northbound database was written from a state that our database has never had. */
  get hasDiverged(): boolean {
    return this.verdict?.isOurs === false && this.verdict.on === this.caseOf(this.stamp());
  }

  hasWork(generation: number): boolean {
    const { differences, numbering, cuts } = this.parts;
    return (
      differences.outstanding().size > 0 ||
      differences.needsNewSequence() ||
      numbering.needsWrite ||
      cuts.due().length > 0 ||
      Object.keys(cuts.note()).length > 0 ||
      // Even with no row to change, a new stamp fences out a deposed server's late transaction.
      this.stamp()?.generation !== generation
    );
  }

  /** Forgets what it concluded about the stamp. Call when a term ends or the database goes back. */
  reset(): void {
    this.resets++;
  }

  /** Whether we may write over the stamp as it stands. `--ovn-overwrite` applies to the first write only. */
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
    const { client, differences, numbering, cuts, formerMembers } = this.parts;
    cuts.plan(generation, Date.now());
    const notes = { ...cuts.note(), ...formerMembers.noteFor(differences.current()) };
    const stamp = { epoch: term.epoch, token: term.token, generation };
    const globalUuid = globalRow(client)?.uuid ?? randomUUID();
    const advance = numbering.advance(globalUuid);
    const operations = [
      client.ops.comment(`portcullis: generation ${generation}`),
      ...this.restamp(globalUuid, stamp, notes),
      ...advance.operations,
      ...differences.operations(),
      ...this.requireDefaultDeny(),
    ];
    const on = this.caseOf(stamp);
    this.inFlight = differences.outstanding();
    try {
      await client.transact(operations);
      this.verdict = { on, isOurs: true };
      this.mayOverwrite = false;
      advance.committed();
      cuts.written(generation);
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

  /** Fails the transaction unless the stamp is the one we checked; then moves it on. */
  private restamp(uuid: string, stamp: Stamp, notes: NoteLabels): Operation[] {
    const { client, desired } = this.parts;
    const labels = stampLabels(desired.installationId, stamp);
    for (const [key, text] of Object.entries(notes)) if (text !== undefined) labels[key] = text;
    const emptied = Object.keys(notes).filter((key) => notes[key] === undefined);
    const global = globalRow(client);
    if (!global) return [client.ops.insert('NB_Global', uuid, { external_ids: labels })];
    return [
      client.ops.wait('NB_Global', [['external_ids', '==', global.external_ids]]),
      client.ops.mutate('NB_Global', uuid, { external_ids: { delete: emptied, set: labels } }),
    ];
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
