import { isDeepStrictEqual } from 'node:util';

import { ALB_ANNOTATIONS } from '@/lib/balancers/annotation-names';
import { restrictsClients } from '@/lib/balancers/class-params';
import { ALB_CLASS, type Classes, classify, withParams } from '@/lib/balancers/classes';
import { type Notice, refuse } from '@/lib/balancers/fault';
import { type Ingress, keyOf, type Manifest, placeIn } from '@/lib/balancers/kinds';
import { stackOf } from '@/lib/balancers/plan';
import type { Ignored } from '@/lib/balancers/read';

import { eachOrRefuse, type Job, notify } from './job';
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

/**
 * Warns of the Ingresses that their class does not admit. Gives the check to run once they are gone:
 * the silent members of an ingress group must not fall open for the loss of their sources.
 */
export async function noteBarred(
  job: Job,
  before: Classes,
  after: Classes,
  ignored: readonly Ignored[],
): Promise<() => Promise<void>> {
  const barred = new Map<string, Notice>();
  for (const { manifest, reason, isBarred } of ignored) {
    if (!isBarred) continue;
    const notice = { manifest, path: [], message: `gets no load balancer, since ${reason}` };
    barred.set(manifest, notice);
    notify(job, notice);
  }
  const stored = barred.size > 0 ? await loadManifests(job, ['Ingress']) : [];
  const leaving = stored.filter(
    (each) => barred.has(keyOf(each)) && restrictsClients(before, each),
  );
  return async () => {
    await eachOrRefuse(job, leaving, async (ingress) => {
      const stack = stackOf(ingress) ?? '';
      const others = (await loadStacks(job, [stack])).members.get(stack) ?? [];
      const silent = others.find(
        (each) => each.kind === 'Ingress' && !restrictsClients(after, each),
      );
      if (!silent) return;
      const loss = `${keyOf(silent)} has no sources but this one's; give it its own`;
      refuse(placeIn(ingress), `${barred.get(keyOf(ingress))?.message}, and ${loss}`);
    });
  };
}
