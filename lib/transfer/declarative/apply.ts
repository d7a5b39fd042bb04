import type { SourceDocument } from '@/lib/formats/documents';
import { isOperatorPolicyKind } from '@/lib/formats/operator-policy-manifest';
import { readPolicyManifests } from '@/lib/formats/policy-manifests/read';
import { NAMED_KIND_LIST, NAMED_KINDS } from '@/lib/formats/policy-manifests/schema';
import { openProject } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import type { Applied, ApplyOptions } from '@/lib/model/schemas/manifests';
import { enforceQuota, quotaCounter } from '@/lib/resources/common/quotas';

import { type ProjectObjects, loadProjectObjects } from '../project-objects/load';
import { recordOrigins, withTakeover } from '../project-objects/origins';
import { type Indexes, type Kept, KindIndex, type Match } from './match';
import { applyObjects } from './objects';
import { applyOperatorPolicies, readOperatorPolicies, warnOfUnbound } from './operator-policies';
import { prune } from './prune';
import { applyRules } from './rules';
import { applyShares } from './shares';

/** Makes the project's groups and shares, and the operator policies, what the manifests say. What is unchanged keeps its id. */
export async function applyPolicy(
  write: Write,
  documents: readonly SourceDocument[],
  options: ApplyOptions,
): Promise<Applied[]> {
  const { set, prune: isPruning } = options;
  const isOperators = ({ value }: SourceDocument): boolean =>
    isOperatorPolicyKind(Object(value).kind);
  const policies = readOperatorPolicies(write, documents.filter(isOperators));
  const others = documents.filter((document) => !isOperators(document));
  const projectId = await openProject(write, {});
  // A few lines can spell out far more rules than the project may hold.
  const countRule = await quotaCounter(write, projectId, 'security_group_rule');
  const declared = readPolicyManifests(others, write.limits.importRules, (expiry) => {
    if (!expiry || expiry.getTime() > Date.now()) countRule();
  });
  const inProject = await loadProjectObjects(write);
  const objects = declared.filter((each) => each.kind !== 'Share');
  const prunedSet = isPruning ? set : undefined;
  const indexes: Indexes = {
    PortGroup: new KindIndex('PortGroup', objects, inProject, prunedSet),
    AddressGroup: new KindIndex('AddressGroup', objects, inProject, prunedSet),
    SecurityGroup: new KindIndex('SecurityGroup', objects, inProject, prunedSet),
  };

  await applyObjects(write, indexes, inProject);
  const growth = await applyRules(write, indexes, inProject);
  const shares = declared.filter((each) => each.kind === 'Share');
  const matches = NAMED_KIND_LIST.flatMap((kind): Match[] => indexes[kind].matches);
  const kept = [...matches.map(toApplied), ...(await applyShares(write, shares, indexes))];
  await rememberOrigins(write, inProject, { matches, kept, set });
  const above = await applyOperatorPolicies(write, policies, indexes, options);
  const pruned = prunedSet ? await prune(write, prunedSet, { indexes, inProject, kept }) : [];

  // A project that is over a quota may still shrink.
  if (indexes.SecurityGroup.matches.some(({ held }) => !held)) {
    await enforceQuota(write, projectId, 'security_group');
  }
  if (growth > 0) await enforceQuota(write, projectId, 'security_group_rule');
  return warnOfUnbound(write, [
    ...kept.map((each) => withTakeover(each, inProject.origins.get(each.id), set)),
    ...above,
    ...pruned,
  ]);
}

function toApplied({ declared: { kind, metadata }, id, result, details }: Match): Kept {
  const subject = { kind: NAMED_KINDS[kind].object, id };
  return { kind, name: metadata.name || id, id, result, details, subject };
}

/** A set owns what it creates, and takes over what another set made; never what a person made. */
async function rememberOrigins(
  write: Write,
  { projectId, origins }: ProjectObjects,
  { matches, kept, set }: { matches: readonly Match[]; kept: readonly Kept[]; set?: string },
): Promise<void> {
  const labels = new Map(matches.map(({ id, declared }) => [id, declared.metadata.id]));
  await recordOrigins(
    write,
    kept.flatMap(({ id, result }) => {
      const origin = origins.get(id);
      const own = { object_id: id, project_id: projectId };
      if (result === 'created') {
        const [source_id = null, set_name = null] = [labels.get(id), set];
        return source_id || set_name ? { ...own, source_id, set_name } : [];
      }
      return set && origin?.set_name && origin.set_name !== set ? { ...origin, set_name: set } : [];
    }),
  );
}
