import { isDeepStrictEqual } from 'node:util';

import { ALB_ANNOTATIONS } from '@/lib/balancers/annotation-names';
import { ALB_CLASS, type Classes, classify, withParams } from '@/lib/balancers/classes';
import { refuse } from '@/lib/balancers/fault';
import { groupOf } from '@/lib/balancers/ingress';
import { refuseLostSources } from '@/lib/balancers/inherited';
import { type Ingress, keyOf, type Manifest, placeIn } from '@/lib/balancers/kinds';
import { stackOf } from '@/lib/balancers/plan';
import type { Ignored } from '@/lib/balancers/read';

import { eachOrRefuse, type Job } from './job';
import { loadManifests, loadStacks } from './manifests';

/** The kinds that decide an Ingress's class. */
export const CLASS_KINDS = ['IngressClass', 'IngressClassParams', 'Namespace'] as const;

/** What a change of classes does to the stored Ingresses that the files leave out. */
export async function reclassify(
  job: Job,
  before: Classes,
  classes: Classes,
  given: ReadonlySet<string>,
): Promise<{ put: { manifest: Ingress }[]; ignored: Ignored[] }> {
  const stored = await loadManifests(job, ['Ingress']);
  const changed = new Set(
    [...classes.params.values()].filter(
      (each) => !isDeepStrictEqual(each, before.params.get(each.metadata.name)),
    ),
  );
  const put: { manifest: Ingress }[] = [];
  const ignored: Ignored[] = [];
  await eachOrRefuse(job, stored, (ingress) => {
    if (given.has(keyOf(ingress))) return;
    const verdict = classify(classes, {
      namespace: ingress.metadata.namespace,
      annotation: ingress.metadata.annotations[ALB_ANNOTATIONS.class],
      className: ingress.spec.ingressClassName,
    });
    if (verdict.is === 'unknown')
      refuse(placeIn(ingress, 'spec', 'ingressClassName'), verdict.reason);
    if (verdict.is !== 'ours') {
      ignored.push({
        manifest: keyOf(ingress),
        reason: verdict.reason,
        isBarred: verdict.is === 'barred',
      });
      return;
    }
    const { params } = verdict;
    const isSame =
      params?.metadata.name === ingress.params?.name && !(params && changed.has(params));
    if (!isSame) put.push({ manifest: withParams(ingress, params) });
  });
  return { put, ignored };
}

/** A missing class `alb` counts as one without parameters, so pruning it would lift them. */
export async function refuseLiftedClass(
  job: Job,
  before: Classes,
  after: Classes,
  manifests: readonly Manifest[],
): Promise<void> {
  if (after.classes.has(ALB_CLASS)) return;
  await eachOrRefuse(job, manifests, (manifest) => {
    if (manifest.kind !== 'Ingress' || ALB_ANNOTATIONS.class in manifest.metadata.annotations)
      return;
    const { metadata, spec } = manifest;
    if (spec.ingressClassName !== ALB_CLASS) return;
    const earlier = classify(before, { ...metadata, annotation: undefined, className: ALB_CLASS });
    if (earlier.is === 'ours' && !earlier.params) return;
    const message = `pruning would remove IngressClass ${ALB_CLASS}, and its restrictions with it; add it to these files`;
    refuse(placeIn(manifest, 'spec', 'ingressClassName'), message);
  });
}

/** Call after the change is stored. `earlier` are the Ingresses that it may have changed or removed. */
export async function refuseOpenedGroups(
  job: Job,
  classes: { before: Classes; after: Classes },
  earlier: readonly Ingress[],
): Promise<void> {
  const grouped = earlier.filter(groupOf);
  if (grouped.length === 0) return;
  const { members } = await loadStacks(job, [
    ...new Set(grouped.flatMap((each) => stackOf(each) ?? [])),
  ]);
  await eachOrRefuse(job, grouped, (former) => {
    const present = members.get(stackOf(former) ?? '')?.filter((each) => each.kind === 'Ingress');
    refuseLostSources(classes, former, present ?? []);
  });
}
