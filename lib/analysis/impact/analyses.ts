import type { Actor } from '@/lib/auth/permissions';
import { type Analysis, defer, type Deferred } from '@/lib/model/deferred';
import type { FullImpact } from '@/lib/model/schemas/impact';

import { computeImpact } from './compute';
import type { ImpactInput } from './input';
import { type PreviewMap, previewMaps } from './preview-maps';

interface Previewed {
  input: ImpactInput;
  actor: Actor;
}

export const previewImpact: Analysis<Previewed, FullImpact> = {
  name: 'previewImpact',
  run: ({ input, actor }) => computeImpact(input, actor),
};
export const previewMapList: Analysis<Previewed, PreviewMap[]> = {
  name: 'previewMaps',
  run: ({ input, actor }) => previewMaps(input, actor),
};

/** For a preview only: a write must not wait for a thread while it holds locks. */
export function deferImpact(input: ImpactInput, actor: Actor): Deferred<FullImpact> {
  return defer(previewImpact, { input, actor }, input.states.atStake.bearing.size);
}

/** A map has all the rules of its groups, and not only those that bear on the change. */
export function deferMaps(input: ImpactInput, actor: Actor): Deferred<PreviewMap[]> {
  const rules = [...input.states.after.rulesByGroup.values()].reduce(
    (count, { length }) => count + length,
    0,
  );
  return defer(previewMapList, { input, actor }, rules);
}
