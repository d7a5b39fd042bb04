import type { OvnReadings } from '../types';
import { globalRow, type LiveRows, type NorthboundChange } from './northbound';
import { readStamp, type Stamp } from './stamp';
import type { NorthboundWriter } from './writer';

interface MeterParts {
  live: LiveRows;
  installationId: string;
  writer: Pick<NorthboundWriter, 'inFlight' | 'hasDiverged'>;
  follower: { readonly generation: number };
  outstanding(): Pick<ReadonlySet<string>, 'has' | 'size'>;
  isLeader(): boolean;
}

/** Counts pending writes and drift repairs, from what the northbound database reports. It decides nothing. */
export class OvnMeter {
  private stamp: Stamp | undefined;
  private generationAtStart = 0;
  private repairs = 0;
  private hasDrifted = false;
  /** Rows may have been edited while we were away, or while another server led. */
  private mayHaveMissedEdits = true;

  constructor(private readonly parts: MeterParts) {}

  /** Call once the follower has loaded. */
  start(): void {
    this.generationAtStart = this.parts.follower.generation;
  }

  liveReloaded(): void {
    this.mayHaveMissedEdits = true;
    this.followStamp();
  }

  /** Call after the differences have heard of the changes. */
  liveChanged(changes: readonly NorthboundChange[]): void {
    const before = this.stamp?.generation;
    this.followStamp();
    if (!this.parts.isLeader()) {
      this.hasDrifted = false;
      this.mayHaveMissedEdits = true;
    } else if (this.parts.writer.inFlight.size > 0 && changes.some(movesSequence)) {
      // Our own transaction. If it carries no new write, its rows can only be repairs.
      const carriesNoWrite = before === this.stamp?.generation;
      if (this.hasDrifted || (this.mayHaveMissedEdits && carriesNoWrite)) this.repairs++;
      this.hasDrifted = this.mayHaveMissedEdits = false;
    } else {
      this.noteEdits(changes.filter(({ table }) => table !== 'NB_Global'));
    }
  }

  read(): OvnReadings {
    const { writer, follower, isLeader } = this.parts;
    const stamp = writer.hasDiverged ? undefined : this.stamp;
    const written = stamp?.generation ?? this.generationAtStart;
    return {
      isLeader: isLeader(),
      pendingWrites: Math.max(0, follower.generation - written),
      driftRepairs: this.repairs,
      stampToken: stamp?.token,
    };
  }

  private noteEdits(edits: readonly NorthboundChange[]): void {
    if (edits.length === 0) return;
    const outstanding = this.parts.outstanding();
    const hasNoWriteWaiting = this.stamp?.generation === this.parts.follower.generation;
    this.hasDrifted =
      outstanding.size > 0 &&
      (this.hasDrifted || hasNoWriteWaiting || edits.some(({ uuid }) => outstanding.has(uuid)));
  }

  private followStamp(): void {
    const { live, installationId } = this.parts;
    const stamp = readStamp(installationId, globalRow(live)?.external_ids);
    // OVN was wiped, or restored from a backup.
    if (this.stamp && (stamp?.generation ?? -1) < this.stamp.generation) this.hasDrifted = true;
    this.stamp = stamp ?? this.stamp;
  }
}

function movesSequence(change: NorthboundChange): boolean {
  if (change.table !== 'NB_Global') return false;
  return change.kind === 'insert' || change.changedColumns.includes('nb_cfg');
}
