import { expect, test } from 'vitest';

import { coalesce } from './coalesce';

test('calls made during a run share one later run, even if the first one fails', async () => {
  const finishers: ((error?: Error) => void)[] = [];
  const run = coalesce(
    () =>
      new Promise((resolve, reject) =>
        finishers.push((error) => (error ? reject(error) : resolve())),
      ),
  );
  const first = run();
  await Promise.resolve();
  const [second, third] = [run(), run()];
  expect(second).toBe(third);
  expect(finishers).toHaveLength(1);

  finishers[0](new Error('first'));
  await expect(first).rejects.toThrow('first');
  finishers[1]();
  await second;
  expect(finishers).toHaveLength(2);
});
