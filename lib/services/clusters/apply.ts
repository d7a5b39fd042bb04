import { keyOf, placeIn } from '@/lib/balancers/kinds';
import { readManifests } from '@/lib/balancers/read';
import { isOthersBalancer, NLB_CLASS } from '@/lib/balancers/service';
import { ManifestError, type SourceDocument } from '@/lib/formats/documents';

import { openForChange } from '../access';
import type { Target, Write } from '../context';
import { ServiceError } from '../errors';
import { readManifestFile } from '../manifests/read-file';
import { validate } from '../validate';
import { notify, startJob } from './job';
import { storeManifests } from './manifests';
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
  const { manifests, ignored, problems } = readManifests(
    files.flatMap((file) => documentsOf(write, file)),
  );
  if (problems.length > 0) throw refusal(new ManifestError(problems));
  for (const { manifest, document } of manifests) {
    job.origins.set(keyOf(manifest), document);
    if (manifest.kind !== 'Service' || !isOthersBalancer(manifest)) continue;
    const message = `is not ${NLB_CLASS}, so this Service gets no load balancer here`;
    notify(job, { ...placeIn(manifest, 'spec', 'loadBalancerClass'), message });
  }
  job.report.ignored = ignored;

  // An Ingress that has moved to another class is no longer this controller's.
  const disowned = ignored
    .map(({ manifest }) => manifest)
    .filter((key) => /^Ingress [ -~]+$/.test(key));
  const remove = prune ? { form: null } : { key: { in: disowned } };
  await reconcile(job, await storeManifests(job, { put: manifests, remove }));
  return job.report;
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
