import type { Actor } from '@/lib/auth/permissions';
import type { Applied, Difference } from '@/lib/model/schemas/manifests';
import type { Store } from '@/lib/write/types';

import { applyManifests } from './apply';

/** The same apply, refusals and all, rolled back. */
export async function diffManifests(
  store: Store,
  actor: Actor,
  input: unknown,
): Promise<Difference> {
  let applied: Applied[] = [];
  const { impact } = await store.preview(actor, async (write) => {
    applied = await applyManifests(write, input);
  });
  const changed = applied.filter(({ result }) => result !== 'unchanged');
  return { changes: changed.map(({ id, subject, ...change }) => change), impact };
}
