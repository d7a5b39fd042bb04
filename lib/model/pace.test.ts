import { afterEach, expect, test, vi } from 'vitest';

import { Pace } from './pace';

afterEach(() => vi.restoreAllMocks());

/** Maps three items that each take `itemMs`, beside a request of three steps that each take `stepMs`. */
async function orderOfWork(itemMs: number, stepMs: number) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const order: unknown[] = [];
  const step = (left: number) => {
    now += stepMs;
    order.push('step');
    if (left > 1) setImmediate(step, left - 1);
  };
  setImmediate(step, 3);
  const results = await new Pace().map([1, 2, 3], (item) => {
    now += itemMs;
    order.push(item);
    return 2 * item;
  });
  expect(results).toEqual([2, 4, 6]);
  return order.slice(0, order.indexOf(3) + 1);
}

test('short work never waits, long work gives a turn, and more if somebody used it', async () => {
  expect(await orderOfWork(1, 0)).toEqual([1, 2, 3]);
  expect(await orderOfWork(6, 0)).toEqual([1, 2, 'step', 3]);
  expect(await orderOfWork(100, 1)).toEqual([1, 'step', 'step', 'step', 2, 3]);
});
