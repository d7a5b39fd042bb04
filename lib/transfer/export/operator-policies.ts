import {
  OPERATOR_POLICY_KIND,
  writeOrderedRules,
  type WrittenPolicy,
} from '@/lib/formats/operator-policy-manifest';
import { API_VERSION } from '@/lib/formats/policy-manifests/schema';
import { writePolicyManifests } from '@/lib/formats/policy-manifests/write';
import { authorize, EVERYONE } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { Direction } from '@/lib/policy/rule';
import { listOperatorPolicies } from '@/lib/resources/operator-policies/read';

import { qualifiedNames } from '../operator-policies/named';

/** In the order in which they are tried. References name their project, so the file applies from any. */
export async function exportOperatorPolicies(read: Read): Promise<string> {
  authorize(read, 'policies:manage');
  const policies = await listOperatorPolicies(read);
  const names = await qualifiedNames(
    read,
    policies.flatMap(({ rules }) => rules),
  );
  const referenceTo = (id: string | null): string | null => id && (names.get(id) ?? id);
  const projects = await read.db.project.findMany({
    where: { id: { in: policies.flatMap(({ project_id }) => project_id ?? []) } },
  });

  const manifests = policies.map((policy): WrittenPolicy => {
    const { name, description, priority, project_id, security_group } = policy;
    const rulesOf = (direction: Direction): ReturnType<typeof writeOrderedRules> =>
      writeOrderedRules(
        policy.rules
          .filter((rule) => rule.direction === direction)
          .map((rule) => ({
            ...rule,
            port_group_id: referenceTo(rule.port_group_id),
            remote_group_id: referenceTo(rule.remote_group_id),
            remote_address_group_id: referenceTo(rule.remote_address_group_id),
            expires_at: rule.expires_at === null ? null : new Date(rule.expires_at),
            tags: [],
          })),
      );
    return {
      apiVersion: API_VERSION,
      kind: OPERATOR_POLICY_KIND,
      metadata: { name, description: description || undefined },
      spec: {
        priority,
        project: projects.find(({ id }) => id === project_id)?.name ?? project_id ?? EVERYONE,
        securityGroup: security_group ?? undefined,
        ingress: rulesOf('ingress'),
        egress: rulesOf('egress'),
      },
    };
  });
  return writePolicyManifests(manifests);
}
