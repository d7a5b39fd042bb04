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
  /** By row and column. Every other element of a set that is listed here is on both sides. */
  private readonly suspects = new Map<string, Set<string>>();

  /** Call for each element that enters or leaves either side. */
  suspect({ row, column, value }: Element): void {
    this.suspects.get(row + column)?.add(value);
  }

  forget(row: string, column: CollectedColumn): void {
    this.suspects.delete(row + column);
  }

  forgetAll(): void {
    this.suspects.clear();
  }

  /** `present` is undefined when the live row does not exist. */
  find(row: string, column: CollectedColumn, wanted: Keyed, present: Keyed | undefined): string[] {
    if (!present) return [...wanted.keys()];
    const suspects = this.suspects.get(row + column) ?? [...wanted.keys(), ...present.keys()];
    const found = [...suspects].filter((value) => wanted.has(value) !== present.has(value));
    this.suspects.set(row + column, new Set(found));
    return found;
  }
}
