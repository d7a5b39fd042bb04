import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 10;
/** A turn of the event loop that takes longer has served somebody. */
const IDLE_TURN_MS = 0.3;

/** Lets other requests be served during a long computation. A short one never pauses. */
export class Pace {
  private sliceStart = performance.now();

  async each<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
    for (const item of items) {
      visit(item);
      if (performance.now() - this.sliceStart >= SLICE_MS) await this.pause();
    }
  }

  async map<Item, Result>(items: Iterable<Item>, make: (item: Item) => Result): Promise<Result[]> {
    const results: Result[] = [];
    await this.each(items, (item) => results.push(make(item)));
    return results;
  }

  /** A request needs a turn for each trip to the database, so a busy server gets half the time. */
  private async pause(): Promise<void> {
    const sliceEnd = performance.now();
    await nextTurn();
    if (performance.now() - sliceEnd > IDLE_TURN_MS) await delay(sliceEnd - this.sliceStart);
    this.sliceStart = performance.now();
  }
}
