import { expect, test } from 'vitest';

import { ChassisLag } from './chassis-lag';

test('a chassis is dead once it has stood still behind the database for 75 s', () => {
  const lag = new ChassisLag();
  const note = (sequences: object, newest: number, at: number) =>
    lag.note(new Map(Object.entries(sequences)), newest, at);
  const dead = (at: number) => ['current', 'slow', 'stuck'].filter((name) => lag.isDead(name, at));

  note({ current: 5, slow: 3, stuck: 3 }, 5, 0);
  note({ current: 6, slow: 4, stuck: 3 }, 6, 60_000);
  expect([dead(75_000), dead(76_000)]).toEqual([[], ['stuck']]);
  note({ current: 6, slow: 6, stuck: 6 }, 6, 80_000);
  expect(dead(500_000)).toEqual([]);
});
