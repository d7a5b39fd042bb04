import type { Ingress, Service } from './kinds';

export interface Naming {
  readonly cluster: string;
  /** Gives the digest in hexadecimal. The pure folders have no cryptography of their own. */
  sha256(text: string): string;
}

export interface GroupName {
  readonly name: string;
  readonly tags: string[];
}

/** The controller's mark on its rules. Here it is only a description: ownership is a field. */
export const BACKEND_RULE_DESCRIPTION = 'elbv2.k8s.aws/targetGroupBinding=shared';

const TAG_LENGTH = 255;

/** Among a target's several groups, the one with this tag takes the rules. */
export function clusterTagKey(cluster: string): string {
  return `kubernetes.io/cluster/${cluster}`;
}

export function sharedGroupName(naming: Naming, networkId: string): GroupName {
  const { cluster } = naming;
  return {
    name: `k8s-${cluster}-traffic-${hash(naming, networkId, cluster)}`,
    tags: [clusterTag(naming), 'elbv2.k8s.aws/type=backend', 'elbv2.k8s.aws/resource=backend-sg'],
  };
}

export function frontendName(naming: Naming, owner: Ingress | Service): GroupName {
  const { namespace, name } = owner.metadata;
  const stack = `${namespace}/${name}`;
  const seed = owner.kind === 'Ingress' ? [stack] : [name, namespace, owner.metadata.uid];
  return {
    name: `k8s-${clean(namespace, 8)}-${clean(name, 8)}-${hash(naming, naming.cluster, ...seed)}`,
    tags: frontendTags(naming, owner.kind.toLowerCase(), stack),
  };
}

export function ingressGroupFrontendName(naming: Naming, group: string): GroupName {
  return {
    name: `k8s-${clean(group, 17)}-${hash(naming, naming.cluster, group)}`,
    tags: frontendTags(naming, 'ingress', group),
  };
}

/** The port group of one rule in `exact` mode. */
export function portGroupName(naming: Naming, protocol: string, lane: string): GroupName {
  return {
    name: `k8s-${naming.cluster}-${protocol}-${hash(naming, lane)}`,
    tags: [clusterTag(naming)],
  };
}

function frontendTags(naming: Naming, kind: string, stack: string): string[] {
  return [
    clusterTag(naming),
    `${kind}.k8s.aws/stack=${stack}`.slice(0, TAG_LENGTH),
    `${kind}.k8s.aws/resource=ManagedLBSecurityGroup`,
  ];
}

function clusterTag({ cluster }: Naming): string {
  return `elbv2.k8s.aws/cluster=${cluster}`;
}

function clean(text: string, length: number): string {
  return text.replace(/[^A-Za-z\d]/g, '').slice(0, length);
}

function hash({ sha256 }: Naming, ...parts: string[]): string {
  return sha256(parts.join('')).slice(0, 10);
}
