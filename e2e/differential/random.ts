/** Mulberry32: the same seed gives the same policy and the same probes. */
export class Random {
  constructor(private state: number) {}

  below(limit: number) {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  percent(chance: number) {
    return this.below(100) < chance;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  times<T>(count: number, make: (index: number) => T): T[] {
    return Array.from({ length: count }, (_, index) => make(index));
  }

  /** Up to `count` different items. */
  some<T>(items: readonly T[], count: number): T[] {
    return [...new Set(this.times(count, () => this.pick(items)))];
  }
}
