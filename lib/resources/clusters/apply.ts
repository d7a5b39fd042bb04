import { indexClasses } from '@/lib/balancers/classes';
import { keyOf, placeIn } from '@/lib/balancers/kinds';
import {
  BEING_DELETED,
  type Ignored,
  type ReadManifests,
  readManifests,
} from '@/lib/balancers/read';
import { isOthersBalancer, NLB_CLASS } from '@/lib/balancers/service';
import { ManifestError, type SourceDocument } from '@/lib/formats/documents';
import { openForChange } from '@/lib/model/access';
import type { Target, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';

import { readManifestFile } from '../common/read-manifest-file';
import { CLASS_KINDS, reclassify, refuseLiftedClass, refuseOpenedGroups } from './classes';
import { type Job, notify, startJob } from './job';
import { allStacks, loadManifests, storeManifests } from './manifests';
import { getCluster } from './read';
import { reconcile } from './reconcile';
import { applyInput, type ApplyReport } from './schema';

/** Applies files of Kubernetes manifests to a cluster: all that they say, or nothing. */
export async function applyToCluster(
  write: Write,
  target: Target,
  input: unknown,
): Promise<ApplyReport> {
  const job = startJob(write, await openForChange(write, target, getCluster));
  const { files, prune } = validate(applyInput, input);
  const documents = files.flatMap((file) => documentsOf(write, file));
  const stored = await loadManifests(job, CLASS_KINDS);
  const read = readManifests(documents, prune ? [] : stored);
  if (read.problems.length > 0) throw refusal(new ManifestError(read.problems));
  report(job, read);

  const before = indexClasses(stored);
  const given = read.manifests.map(({ manifest }) => manifest);
  if (prune) await refuseLiftedClass(job, before, read.classes, given);
  const changesClasses =
    !prune && given.some(({ kind }) => CLASS_KINDS.some((each) => each === kind));
  const others = changesClasses
    ? await reclassify(job, before, read.classes, new Set(job.origins.keys()))
    : { put: [], ignored: [] };
  const ignored = [...read.ignored, ...others.ignored];
  job.report.ignored = ignored.map(({ manifest, reason }) => ({ manifest, reason }));
  for (const { manifest, reason, isBarred } of ignored) {
    if (isBarred)
      notify(job, { manifest, path: [], message: `gets no load balancer, since ${reason}` });
  }

  const put = [...read.manifests, ...others.put];
  const disowned = ignored.filter(isDisowned).map(({ manifest }) => manifest);
  const edited = [...put.map(({ manifest }) => keyOf(manifest)), ...disowned];
  const earlier = await loadManifests(job, ['Ingress'], prune ? undefined : edited);
  const remove = { form: null, ...(!prune && { key: { in: disowned } }) };
  const touched = await storeManifests(job, { put, remove });
  await refuseOpenedGroups(job, { before, after: read.classes }, earlier);
  // Any balancer may select nodes by their labels.
  const changesNodes = job.report.manifests.some(
    ({ name, result }) => name.startsWith('Node ') && result !== 'unchanged',
  );
  await reconcile(
    job,
    changesNodes ? [...new Set([...touched, ...(await allStacks(job))])] : touched,
  );
  return job.report;
}

function report(job: Job, { manifests, ignored, notices }: ReadManifests): void {
  for (const { manifest, document } of ignored) if (document) job.origins.set(manifest, document);
  for (const { manifest, document } of manifests) {
    job.origins.set(keyOf(manifest), document);
    if (manifest.kind !== 'Service' || !isOthersBalancer(manifest)) continue;
    const message = `is not ${NLB_CLASS}, so this Service gets no load balancer here`;
    notify(job, { ...placeIn(manifest, 'spec', 'loadBalancerClass'), message });
  }
  for (const notice of notices) notify(job, notice);
}

/** It is no longer this controller's: an Ingress of another class, or what is being deleted. */
function isDisowned({ manifest, reason }: Ignored): boolean {
  return /^[ -~]+$/.test(manifest) && (manifest.startsWith('Ingress ') || reason === BEING_DELETED);
}

function documentsOf(
  { limits }: Write,
  { name, content }: { name: string; content: string },
): SourceDocument[] {
  // What a failed `kubectl get` pipes in. With pruning, it would remove every balancer.
  if (content.trim() === '') throw new ServiceError('InvalidInput', `${name} is empty.`);
  try {
    return readManifestFile({ name, content }, limits);
  } catch (error) {
    throw error instanceof ManifestError ? refusal(error) : error;
  }
}

function refusal({ message }: ManifestError): ServiceError {
  return new ServiceError('InvalidInput', message);
}
