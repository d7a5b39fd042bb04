import type { BackendPorts, FindingKind, OwnSecurityGroup, FindingDraft } from './types';

/** Its fix goes through the cluster that manages the rules. */
export const wideBackendPorts: FindingKind = {
  name: 'wide_backend_ports',
  label: 'Wider than needed',
  find: ({ groups }) =>
    groups.flatMap((group) =>
      (group.backendPorts ?? [])
        .filter(({ needed, open }) => open > needed)
        .map((ports) => observe(group, ports)),
    ),
};

function observe(group: OwnSecurityGroup, { cluster, needed, open }: BackendPorts): FindingDraft {
  const [used, opened, extra] = [needed, open, open - needed].map((n) => n.toLocaleString('en'));
  return {
    severity: 'medium',
    subject: group,
    title: `Load balancers can reach ${extra} extra ${open - needed === 1 ? 'port' : 'ports'}`,
    detail: `Cluster ${cluster.name}: ${used} needed, ${opened} open. In exact mode one rule opens only the ports in use.`,
    ruleIds: [],
    fix: { title: 'Switch to exact', edits: [{ type: 'exact-backend-ports', cluster }] },
  };
}
