import type { ObjectKey } from '@/lib/compile/object-key';
import { compileDefaultDeny } from '@/lib/compile/ovn/default-deny';
import type { CollectedColumn, DesiredRow, Fragment } from '@/lib/compile/ovn/rows';

import { Tally } from '../tally';
import type { Compiled, CompiledObjects } from './load';

/** What the northbound database should hold: the sum of every object's fragment. */
export class DesiredState {
  readonly defaultDeny: Fragment;
  private readonly objects = new Map<ObjectKey, Compiled>();
  private readonly rowsByUuid = new Map<string, DesiredRow>();
  private readonly elements = new Tally<string>();
  private readonly parts = new Tally<ObjectKey>();
  private readonly readers = new Tally<ObjectKey>();

  constructor(readonly installationId: string) {
    this.defaultDeny = compileDefaultDeny(installationId);
    this.count(this.defaultDeny, 1, new Set());
  }

  get rows(): ReadonlyMap<string, DesiredRow> {
    return this.rowsByUuid;
  }

  keys(): ObjectKey[] {
    return [...this.objects.keys()];
  }

  object(key: ObjectKey): Compiled | undefined {
    return this.objects.get(key);
  }

  elementsOf(row: string, column: CollectedColumn): ReadonlyMap<string, unknown> {
    return this.elements.under(row + column);
  }

  /** A group's rules and interfaces, or a network's interfaces. */
  partsOf(key: ObjectKey): Iterable<ObjectKey> {
    return this.parts.under(key).keys();
  }

  /** The rules that take their ports or addresses from the object. */
  readersOf(key: ObjectKey): Iterable<ObjectKey> {
    return this.readers.under(key).keys();
  }

  /** Swaps in new fragments, and gives the UUIDs of the rows that may have changed. */
  apply(compiled: CompiledObjects): Set<string> {
    const touched = new Set<string>();
    for (const [key, next] of compiled) {
      const previous = this.objects.get(key);
      if (previous) this.countObject(key, previous, -1, touched);
      if (next) this.countObject(key, next, 1, touched);
    }
    return touched;
  }

  private countObject(key: ObjectKey, object: Compiled, step: 1 | -1, touched: Set<string>): void {
    if (step > 0) this.objects.set(key, object);
    else this.objects.delete(key);
    for (const whole of object.within) this.parts.add(whole, key, step);
    for (const source of object.reads) this.readers.add(source, key, step);
    this.count(object, step, touched);
  }

  private count({ rows, elements }: Fragment, step: 1 | -1, touched: Set<string>): void {
    for (const row of rows) {
      if (step > 0) this.rowsByUuid.set(row.uuid, row);
      else this.rowsByUuid.delete(row.uuid);
      touched.add(row.uuid);
    }
    for (const { row, column, value } of elements) {
      this.elements.add(row + column, value, step);
      touched.add(row);
    }
  }
}
