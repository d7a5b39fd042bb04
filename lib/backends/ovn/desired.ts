import { type ObjectKey, splitKey } from '@/lib/compile/object-key';
import { compileDefaultDeny } from '@/lib/compile/ovn/default-deny';
import { placeAcls } from '@/lib/compile/ovn/groups';
import { compileLinkServices } from '@/lib/compile/ovn/link-services';
import type { CollectedColumn, DesiredRow, Element, Fragment } from '@/lib/compile/ovn/rows';
import { listEdit } from '@/lib/policy/list-edit';

import { Tally } from '../tally';
import { GroupAcls } from './group-acls';
import type { Compiled, CompiledObjects } from './load';

/** An object that has been compiled, with its key taken apart. */
export interface Placed {
  readonly id: string;
  readonly object: Compiled;
}

/** What the northbound database should hold: the sum of every object's fragment. */
export class DesiredState {
  readonly defaultDeny: Fragment;
  readonly linkServices: Fragment;
  private readonly objects = new Map<ObjectKey, Placed>();
  private readonly derivedByName = new Map<string, Fragment>();
  private readonly rowsByUuid = new Map<string, DesiredRow>();
  private readonly elements: Record<CollectedColumn, Tally<string>> = {
    acls: new Tally(),
    addresses: new Tally(),
    ports: new Tally(),
  };
  private readonly acls = new GroupAcls();
  private readonly interfaces = new Tally<Placed>();
  private readonly rules = new Tally<Placed>();
  private readonly readers = new Tally<Placed>();
  private readonly elementListeners: ((element: Element) => void)[] = [];
  private readonly interfaceListeners: ((id: string) => void)[] = [];

  constructor(readonly installationId: string) {
    this.defaultDeny = compileDefaultDeny(installationId);
    this.linkServices = compileLinkServices(installationId);
    for (const common of [this.defaultDeny, this.linkServices]) this.count(common, 1, new Set());
  }

  get rows(): ReadonlyMap<string, DesiredRow> {
    return this.rowsByUuid;
  }

  keys(): ObjectKey[] {
    return [...this.objects.keys()];
  }

  object(key: ObjectKey): Compiled | undefined {
    return this.objects.get(key)?.object;
  }

  placed(key: ObjectKey): Placed | undefined {
    return this.objects.get(key);
  }

  elementsOf(row: string, column: CollectedColumn): ReadonlyMap<string, unknown> {
    return this.elements[column].under(row);
  }

  /** Calls back for each element that an object adds or takes away. */
  onElement(listener: (element: Element) => void): void {
    this.elementListeners.push(listener);
  }

  /** Calls back for each interface that has been swapped in or taken away. */
  onInterface(listener: (id: string) => void): void {
    this.interfaceListeners.push(listener);
  }

  interfaceIds(): string[] {
    return this.keys().flatMap((key) => (isInterface(key) ? splitKey(key).id : []));
  }

  /** A group's or a network's. */
  interfacesOf(key: ObjectKey): ReadonlyMap<Placed, unknown> {
    return this.interfaces.under(key);
  }

  rulesOf(group: ObjectKey): Iterable<Placed> {
    return this.rules.under(group).keys();
  }

  /** The rules that take their ports or addresses from the object. */
  readersOf(key: ObjectKey): Iterable<Placed> {
    return this.readers.under(key).keys();
  }

  /** Swaps in new fragments, and gives the UUIDs of the rows that may have changed. */
  apply(compiled: CompiledObjects): Set<string> {
    const touched = new Set<string>();
    for (const [key, next] of compiled) {
      const previous = this.objects.get(key);
      const { left, came } = elementsToCount(key, previous?.object, next);
      if (previous) this.countObject(key, previous, left, -1, touched);
      if (next) this.countObject(key, { id: splitKey(key).id, object: next }, came, 1, touched);
      if (isInterface(key)) for (const tell of this.interfaceListeners) tell(splitKey(key).id);
    }
    const { removed, added } = this.acls.flush();
    this.count(placeAcls(removed), -1, touched);
    this.count(placeAcls(added), 1, touched);
    return touched;
  }

  derived(name: string): Fragment | undefined {
    return this.derivedByName.get(name);
  }

  /** Like `apply`, for rows that follow from what OVN holds and not from an object. */
  setDerived(name: string, next: Fragment | undefined): Set<string> {
    const [touched, previous] = [new Set<string>(), this.derivedByName.get(name)];
    if (previous) this.count(previous, -1, touched);
    if (next) this.count(next, 1, touched);
    if (next) this.derivedByName.set(name, next);
    else this.derivedByName.delete(name);
    return touched;
  }

  private countObject(
    key: ObjectKey,
    placed: Placed,
    elements: Element[],
    step: 1 | -1,
    touched: Set<string>,
  ): void {
    if (step > 0) this.objects.set(key, placed);
    else this.objects.delete(key);
    const { object } = placed;
    const parts = key.startsWith('rule:') ? this.rules : this.interfaces;
    for (const whole of object.within) parts.add(whole, placed, step);
    for (const source of object.reads) this.readers.add(source, placed, step);
    if (object.rule) this.acls.count(object.rule, step);
    this.count({ rows: object.rows, elements }, step, touched);
  }

  private count(
    { rows, elements }: Pick<Fragment, 'rows' | 'elements'>,
    step: 1 | -1,
    touched: Set<string>,
  ): void {
    for (const row of rows) {
      if (step > 0) this.rowsByUuid.set(row.uuid, row);
      else this.rowsByUuid.delete(row.uuid);
      touched.add(row.uuid);
    }
    for (const element of elements) {
      const { row, column, value } = element;
      for (const listener of this.elementListeners) listener(element);
      this.elements[column].add(row, value, step);
      touched.add(row);
    }
  }
}

/** The entries that stay in an address group stay counted, so that a block list costs what changed in it. */
function elementsToCount(
  key: ObjectKey,
  previous: Fragment | undefined,
  next: Fragment | undefined,
): Record<'left' | 'came', Element[]> {
  const [left, came] = [previous?.elements ?? [], next?.elements ?? []];
  return key.startsWith('address_group:')
    ? listEdit(left, came, (a, b) => a.value === b.value && a.row === b.row)
    : { left, came };
}

function isInterface(key: ObjectKey): boolean {
  return key.startsWith('interface:');
}
