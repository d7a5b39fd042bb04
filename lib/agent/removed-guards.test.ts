import { expect, test } from 'vitest';

import { MOST_REMEMBERED, sortOutRemoved } from './removed-guards';
import { withManagedSet } from './state/changes';
import type { HostState } from './state/schema';
import type { HostObject } from './types';

const EMPTY = { lastObjectId: 0xfffe, managed: null, objects: [] } as unknown as HostState;

const objectOf = (name: string, port: HostObject['port'] = { ifaceId: name }): HostObject => ({
  name,
  bridge: 'br0',
  port,
  guard: { kind: 'open' },
});

function afterSending(...sets: HostObject[][]) {
  const send = (state: HostState, objects: HostObject[]) =>
    sortOutRemoved(withManagedSet(state, { installation: 'one', generation: 1, objects }), [])
      .state;
  return sets.reduce(send, EMPTY).objects.map(({ name }) => name);
}

test("an absent TAP is remembered by its iface-id, never by its name, which is the next VM's", () => {
  expect(afterSending([objectOf('a'), objectOf('b', { tap: 'vnet0' })], [])).toEqual(['a']);
});

test('past the limit, the earliest removal is forgotten', () => {
  const later = Array.from({ length: MOST_REMEMBERED }, (_, index) => objectOf(`later-${index}`));
  expect(afterSending([objectOf('first')], later, [])).toEqual(later.map(({ name }) => name));
});
