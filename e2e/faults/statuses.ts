import assert from 'node:assert/strict';

import { ADDRESS_GROUPS, GROUPS, GUESTS, OUTSIDERS, PORT_GROUPS } from './policy';
import type { Scene } from './scene';

const KINDS = {
  interface: [...GUESTS, ...OUTSIDERS],
  security_group: GROUPS,
  port_group: PORT_GROUPS,
  address_group: ADDRESS_GROUPS,
};

/** Holds the API to its word: whatever it newly shows as enforced is probed at once. */
export function watchStatuses({ api, ids, oracle, journal }: Scene, sweep: () => Promise<void>) {
  const subjects = Object.entries(KINDS).flatMap(([kind, names]) =>
    names.map((name) => ({ name, key: `${kind}:${ids[name]}` })),
  );
  const path = `/api/v1/status?${subjects.map(({ key }) => `subject=${key}`).join('&')}`;

  /** Gives the interfaces that are not enforced, with their reasons. */
  async function ask() {
    const answer = oracle.beginQuestion();
    const statuses = (await api.call('GET', path))?.body.statuses ?? {};
    const enforced = subjects.filter(({ key }) => statuses[key]?.state === 'enforced');
    if (answer(enforced.map(({ name }) => name)).isNews) {
      journal.note(`enforced: ${enforced.map(({ name }) => name).join(' ')}`);
      journal.count('claims of "enforced" probed');
      await sweep();
    }
    return subjects
      .filter((subject) => subject.key.startsWith('interface') && !enforced.includes(subject))
      .map(({ name, key }) => `${name}: ${statuses[key]?.reason ?? 'no answer'}`);
  }

  return {
    ask,
    untilEnforced: () =>
      journal.until('Enforcement did not recover', async () => assert.deepEqual(await ask(), [])),
  };
}
