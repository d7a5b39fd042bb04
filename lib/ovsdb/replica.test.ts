import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Replica } from './replica';

const SPEC = { T: { name: 'string', tags: 'string-set', ids: 'map' } } as const;

function replicaWith(initial: Record<string, unknown>) {
  const replica = new Replica(SPEC);
  replica.load({ T: { r: { initial } } });
  return replica;
}

test('a diff takes a row from any state to any other', () => {
  const word = fc.constantFrom('a', 'b', 'c', '');
  const states = fc.record({
    tags: fc.array(word).map((all) => new Set(all)),
    ids: fc.array(fc.tuple(word, word)).map((pairs) => new Map(pairs)),
  });
  fc.assert(
    fc.property(states, states, (from, to) => {
      const tags = [...from.tags, ...to.tags].filter((t) => from.tags.has(t) !== to.tags.has(t));
      const removed = [...from.ids].filter(([key]) => !to.ids.has(key));
      const written = [...to.ids].filter(([key, value]) => from.ids.get(key) !== value);
      const replica = replicaWith({ tags: ['set', [...from.tags]], ids: ['map', [...from.ids]] });

      const modify = { tags: ['set', tags], ids: ['map', [...removed, ...written]] };
      const [change] = replica.apply({ T: { r: { modify } } });

      expect(replica.table('T').get('r')).toEqual({ name: '', ...to });
      expect(change?.toggled).toEqual({ tags });
      expect(change?.previous).toEqual({ ids: from.ids });
    }),
  );
});

test('changes a set in place instead of copying it', () => {
  const replica = replicaWith({ tags: ['set', Array.from({ length: 10_000 }, (_, n) => `${n}`)] });
  const before = replica.table('T').get('r')?.tags;
  const [change] = replica.apply({ T: { r: { modify: { tags: '7' } } } });
  expect(change?.row.tags).toBe(before);
  expect(before?.size).toBe(9_999);
});

test('a load forgets earlier rows, in views already handed out too', () => {
  const replica = replicaWith({});
  const view = replica.table('T');
  replica.load({});
  expect(view.size).toBe(0);
});

test('refuses an update that does not fit what it holds', () => {
  const replica = replicaWith({});
  expect(() => replica.apply({ T: { x: { delete: null } } })).toThrow('row x is not in');
  expect(() => replica.apply({ T: { r: { modify: { x: 1 } } } })).toThrow('column x is not');
  expect(() => replica.apply({ X: {} })).toThrow('table X is not');
});
