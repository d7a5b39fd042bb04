import { setTimeout as delay } from 'node:timers/promises';

const SLICE_MS = 10;
/** Longer than one turn of the event loop, since a request takes several trips to the database. */
const PAUSE_MS = 1;

/** Lets other requests be served during a long computation. A short one never pauses. */
export class Pace {
  private sliceEnd = performance.now() + SLICE_MS;

  async each<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
    for (const item of items) {
      visit(item);
      if (performance.now() < this.sliceEnd) continue;
      await delay(PAUSE_MS);
      this.sliceEnd = performance.now() + SLICE_MS;
    }
  }

  async map<Item, Result>(items: Iterable<Item>, make: (item: Item) => Result): Promise<Result[]> {
    const results: Result[] = [];
    await this.each(items, (item) => results.push(make(item)));
    return results;
  }
}
