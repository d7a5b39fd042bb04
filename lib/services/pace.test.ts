import { afterEach, expect, test, vi } from 'vitest';

import { Pace } from './pace';

afterEach(() => vi.restoreAllMocks());

/** Maps three items that each take `ms`, and notes when the event loop gets a turn. */
async function orderOfWork(ms: number) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const order: unknown[] = [];
  setTimeout(() => order.push('other'));
  const results = await new Pace().map([1, 2, 3], (item) => {
    now += ms;
    order.push(item);
    return 2 * item;
  });
  expect(results).toEqual([2, 4, 6]);
  return [...order];
}

test('long work lets other work in, and short work does not wait', async () => {
  expect(await orderOfWork(6)).toEqual([1, 2, 'other', 3]);
  expect(await orderOfWork(1)).toEqual([1, 2, 3]);
});
