import type { CollectedColumn, Element } from '@/lib/compile/ovn/rows';

interface Keyed {
  has(value: string): boolean;
  keys(): Iterable<string>;
}

/**
 * Finds the elements that only one of a desired and a live set holds. It walks both sets once, and
 * from then on only what has changed on either side: the default deny holds every interface.
 */
export class SetMismatches {
  /** By column and row. Every other element of a set that is listed here is on both sides. */
  private readonly suspects: Record<CollectedColumn, Map<string, Set<string>>> = {
    acls: new Map(),
    addresses: new Map(),
    ports: new Map(),
  };

  /** Call for each element that enters or leaves either side. */
  suspect({ row, column, value }: Element): void {
    this.suspects[column].get(row)?.add(value);
  }

  forget(row: string, column: CollectedColumn): void {
    this.suspects[column].delete(row);
  }

  forgetAll(): void {
    for (const byRow of Object.values(this.suspects)) byRow.clear();
  }

  /** `present` is undefined when the live row does not exist. */
  find(row: string, column: CollectedColumn, wanted: Keyed, present: Keyed | undefined): string[] {
    if (!present) return [...wanted.keys()];
    const suspects = this.suspects[column].get(row) ?? [...wanted.keys(), ...present.keys()];
    const found = [...suspects].filter((value) => wanted.has(value) !== present.has(value));
    this.suspects[column].set(row, new Set(found));
    return found;
  }
}
