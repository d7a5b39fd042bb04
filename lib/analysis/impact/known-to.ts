// What one project may know of an impact's input.
import { EVERYONE } from '@/lib/model/access';
import { type NamedObject, namesKnownTo } from '@/lib/model/named-objects';
import type { Names } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { disclosedBy } from '@/lib/policy/operator/policy';
import { remembered } from '@/lib/policy/remembered';

import type { ImpactInput } from './input';

const knownNames = remembered<ImpactInput, Map<string, Names>>(() => new Map());

/** A policy for all projects has the objects of them all, and each must not look through the others'. */
const idsByAudience = remembered((objects: ImpactInput['objects']) =>
  groupBy(
    [...objects].flatMap(([id, { audience }]) => audience.map((projectId) => ({ id, projectId }))),
    ({ projectId }) => projectId,
  ),
);

/** The names of groups and projects, of the policies that can apply in the project, and of their lists. */
export function namesFor(input: ImpactInput, projectId: string): Names {
  const { objects, policies, isExact } = input;
  const key = isExact ? EVERYONE : projectId;
  const known = knownNames(input).get(key);
  if (known) return known;
  const own = [...policies.before, ...policies.after].filter(
    (policy) => isExact || (policy.projectId ?? projectId) === projectId,
  );
  const shared = [projectId, EVERYONE].flatMap((each) => idsByAudience(objects).get(each) ?? []);
  const ids = isExact ? [...objects.keys()] : [...shared.map(({ id }) => id), ...disclosedBy(own)];
  const seen = ids.flatMap((id): [string, NamedObject][] => {
    const object = objects.get(id);
    return object ? [[id, object]] : [];
  });
  const names = new Map([
    ...namesKnownTo(new Map(seen), undefined),
    ...own.map(({ id, name }) => [id, name] as const),
  ]);
  knownNames(input).set(key, names);
  return names;
}

/** The remotes that hold addresses which the project may not learn. */
export function concealedFrom(input: ImpactInput, projectId: string, names: Names): Set<string> {
  if (input.isExact) return new Set();
  const { before, memberProjects } = input.states;
  const hasStrangers = (id: string): boolean =>
    [...(memberProjects.get(id) ?? [])].some((other) => other !== projectId);
  return new Set([...before.addresses.keys()].filter((id) => !names.has(id) || hasStrangers(id)));
}
