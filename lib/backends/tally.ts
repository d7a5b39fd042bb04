/** Counts how often each value was added under each key, since two objects may add the same. */
export class Tally<Value> {
  private readonly counts = new Map<string, Map<Value, number>>();
  private readonly none = new Map<Value, number>();

  under(key: string): ReadonlyMap<Value, number> {
    return this.counts.get(key) ?? this.none;
  }

  keys(): string[] {
    return [...this.counts.keys()];
  }

  add(key: string, value: Value, step: 1 | -1): void {
    let counts = this.counts.get(key);
    if (!counts) this.counts.set(key, (counts = new Map<Value, number>()));
    const count = (counts.get(value) ?? 0) + step;
    if (count > 0) counts.set(value, count);
    else counts.delete(value);
    if (counts.size === 0) this.counts.delete(key);
  }
}
