import { noteUuid } from '@/lib/compile/ovn/adopted';
import { COLLECTED_COLUMNS, type CollectedColumn } from '@/lib/compile/ovn/rows';
import { Pace } from '@/lib/model/pace';
import type { Operation } from '@/lib/ovsdb';

import { compareRow, type Comparison, concernsOf, type Difference } from './compare-row';
import type { DesiredState } from './desired';
import { ForeignRows } from './foreign-rows';
import {
  globalRow,
  isMarked,
  type LiveRows,
  type NorthboundChange,
  WRITTEN_TABLES,
} from './northbound';
import { SEQUENCE_LEAP } from './sequence';
import { SetMismatches } from './set-mismatches';

/** So many rows take some milliseconds to compare. */
const MANY_ROWS = 1000;

/**
 * Knows, row by row, how the live northbound database differs from the desired one, and which
 * `nb_cfg` a chassis must reach to have seen each row as it is. The same answer drives the writes
 * and the status, so the status cannot claim what the rows do not show.
 */
export class Differences {
  readonly foreign: ForeignRows;
  /** How often `nb_cfg` has gone back, or could have while we were not looking. */
  setbacks = 0;
  private readonly sides: Comparison;
  private readonly mismatches = new SetMismatches();
  private readonly unchecked = new Set<string>();
  private readonly byRow = new Map<string, Difference>();
  private concerned: Set<string> | undefined;
  private readonly sequenceByRow = new Map<string, number>();
  private readonly sequenceListeners: ((uuid?: string) => void)[] = [];
  private comparing: Promise<void> | undefined;
  private sequenceAtLoad = 0;
  private highestSequence = 0;

  constructor(
    private readonly live: LiveRows,
    private readonly desired: DesiredState,
  ) {
    this.foreign = new ForeignRows(live, desired);
    this.sides = { live, desired, foreign: this.foreign, mismatches: this.mismatches };
    desired.onElement((element) => this.mismatches.suspect(element));
  }

  desiredChanged(rowUuids: Iterable<string>): void {
    const acls = this.live.table('ACL');
    let changesHands = false;
    for (const uuid of rowUuids) {
      this.unchecked.add(uuid);
      // An ACL that has lost our mark is ours only while we want it.
      const acl = acls.get(uuid);
      changesHands ||= !!acl && !isMarked(acl, this.desired.installationId);
    }
    if (changesHands) this.checkParents();
  }

  liveReloaded(): void {
    this.foreign.reload();
    this.mismatches.forgetAll();
    this.checkEverything();
    this.setbacks++;
    this.restartSequence();
  }

  liveChanged(changes: readonly NorthboundChange[]): void {
    const names = this.foreign.update(changes);
    if (names.mayUnblock) this.checkEverything();
    // Names are unique, so one that is taken can only block a row that is still to be written.
    else if (names.mayBlock) this.desiredChanged(this.byRow.keys());
    const current = globalRow(this.live)?.nb_cfg ?? 0;
    const global = changes.find((change) => change.table === 'NB_Global');
    const previous = global?.kind === 'modify' ? (global.previous.nb_cfg ?? current) : current;
    const isRenumbered =
      (global && global.kind !== 'modify') ||
      previous > current ||
      current >= previous + SEQUENCE_LEAP;
    if (isRenumbered && current < this.highestSequence) this.setbacks++;
    if (isRenumbered) this.restartSequence();
    this.highestSequence = Math.max(this.highestSequence, current);

    // A change that did not raise nb_cfg is covered only by the next one that does.
    const sequence = isRenumbered
      ? this.sequenceAtLoad
      : current > previous
        ? current
        : current + 1;
    for (const change of changes) {
      if (change.table !== 'NB_Global') this.rowChanged(change, sequence);
    }
  }

  /**
   * While many rows are still to be compared, does so in slices and gives the promise of the end.
   * The other methods are right without it, but would hold up the server to compare them all.
   */
  backlog(): Promise<void> | undefined {
    if (!this.comparing && this.unchecked.size > MANY_ROWS) {
      this.comparing = new Pace()
        .each(this.unchecked, (uuid) => this.check(uuid))
        // The row stays unchecked, so the next question meets the same error.
        .catch(() => {})
        .then(() => (this.comparing = undefined));
    }
    return this.comparing;
  }

  /** By row. Good for one moment only. */
  current(): ReadonlyMap<string, Difference> {
    for (const uuid of this.unchecked) this.check(uuid);
    return this.byRow;
  }

  operations(): Operation[] {
    return [...this.current().values()].flatMap((difference) => difference.operations);
  }

  /** The rows that are not yet as desired. */
  outstanding(): ReadonlySet<string> {
    const differences = this.current();
    this.concerned ??= new Set([...differences.values()].flatMap(({ concerns }) => concerns));
    return this.concerned;
  }

  /** The `nb_cfg` that covers the row's last change. */
  sequenceOf(uuid: string): number {
    return this.sequenceByRow.get(uuid) ?? this.sequenceAtLoad;
  }

  /** The `nb_cfg` that covers every change so far, the removal of a row included. */
  get newestSequence(): number {
    return this.highestSequence;
  }

  /** Calls back for each live row that changes or gets a new sequence; without one, all may have. */
  onSequence(listener: (uuid?: string) => void): void {
    this.sequenceListeners.push(listener);
  }

  /** True when a row or the count was changed and put back, and only a new `nb_cfg` can confirm. */
  needsNewSequence(): boolean {
    return this.highestSequence > (globalRow(this.live)?.nb_cfg ?? 0);
  }

  private rowChanged(change: NorthboundChange, sequence: number): void {
    const { uuid, kind, changedColumns, toggled } = change;
    this.unchecked.add(uuid);
    this.setsChanged(change);
    if (change.table === 'Logical_Switch_Port') this.unchecked.add(noteUuid(uuid));
    // What a parent should hold depends on whose its children are.
    if (kind === 'modify' && changedColumns.some((column) => column === 'external_ids')) {
      this.checkParents();
    }
    const ports = ('ports' in toggled && toggled.ports) || [];
    const isOnlyPorts = changedColumns.length === 1 && ports.length > 0;
    for (const concerned of concernsOf(this.desired, uuid, ports, isOnlyPorts)) {
      for (const tell of this.sequenceListeners) tell(concerned);
      if (!this.desired.rows.has(concerned)) continue;
      this.sequenceByRow.set(concerned, sequence);
      this.highestSequence = Math.max(this.highestSequence, sequence);
    }
    if (kind === 'delete') this.sequenceByRow.delete(uuid);
  }

  private setsChanged({ table, uuid: row, kind, toggled }: NorthboundChange): void {
    if (table === 'NB_Global' || table === 'Meter') return;
    const values: Partial<Record<CollectedColumn, readonly string[]>> = toggled;
    for (const column of COLLECTED_COLUMNS[table]) {
      if (kind !== 'modify') this.mismatches.forget(row, column);
      else
        for (const value of values[column] ?? []) this.mismatches.suspect({ row, column, value });
    }
  }

  private restartSequence(): void {
    for (const tell of this.sequenceListeners) tell();
    this.sequenceByRow.clear();
    const current = globalRow(this.live)?.nb_cfg ?? 0;
    // Once we have seen more than this number covers, a chassis that reports it may have too.
    const needed = current < this.highestSequence ? current + 1 : current;
    this.sequenceAtLoad = this.highestSequence = needed;
  }

  private checkParents(): void {
    this.desiredChanged(this.live.table('Logical_Switch').keys());
    this.desiredChanged(this.live.table('Port_Group').keys());
  }

  private checkEverything(): void {
    this.desiredChanged(this.byRow.keys());
    this.desiredChanged(this.desired.rows.keys());
    for (const table of WRITTEN_TABLES) this.desiredChanged(this.live.table(table).keys());
  }

  private check(uuid: string): void {
    const difference = compareRow(this.sides, uuid);
    if (difference) this.byRow.set(uuid, difference);
    else this.byRow.delete(uuid);
    this.concerned = undefined;
    this.unchecked.delete(uuid);
  }
}
