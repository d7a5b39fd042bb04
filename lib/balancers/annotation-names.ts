export const ALB = 'alb.ingress.kubernetes.io/';
const NLB = 'service.beta.kubernetes.io/';

/** Ours: the cluster's flag of the same name, for one balancer. */
const SHARED_GROUP = 'portcullis/enable-backend-security-group';

export const ALB_ANNOTATIONS = {
  class: 'kubernetes.io/ingress.class',
  groups: `${ALB}security-groups`,
  manage: `${ALB}manage-backend-security-group-rules`,
  sharedGroup: SHARED_GROUP,
  listeners: `${ALB}listen-ports`,
  certificate: `${ALB}certificate-arn`,
  sources: `${ALB}inbound-cidrs`,
  prefixLists: `${ALB}security-group-prefix-lists`,
  addressType: `${ALB}ip-address-type`,
  scheme: `${ALB}scheme`,
  targetType: `${ALB}target-type`,
  healthPort: `${ALB}healthcheck-port`,
  nodeLabels: `${ALB}target-node-labels`,
  groupName: `${ALB}group.name`,
  groupOrder: `${ALB}group.order`,
} as const;

export const ALB_ACTIONS = `${ALB}actions.`;

export const NLB_ANNOTATIONS = {
  type: `${NLB}aws-load-balancer-type`,
  groups: `${NLB}aws-load-balancer-security-groups`,
  manage: `${NLB}aws-load-balancer-manage-backend-security-group-rules`,
  sharedGroup: SHARED_GROUP,
  sources: `${NLB}load-balancer-source-ranges`,
  prefixLists: `${NLB}aws-load-balancer-security-group-prefix-lists`,
  addressType: `${NLB}aws-load-balancer-ip-address-type`,
  targetType: `${NLB}aws-load-balancer-nlb-target-type`,
  healthPort: `${NLB}aws-load-balancer-healthcheck-port`,
  nodeLabels: `${NLB}aws-load-balancer-target-node-labels`,
  withoutGroups: `${NLB}aws-load-balancer-disable-nlb-sg`,
} as const;

const KNOWN = new Set<string>([ALB_ANNOTATIONS, NLB_ANNOTATIONS].flatMap(Object.values));

/** If one of these goes unread, the balancer is open to everyone. */
export const RESTRICTIONS = ['groups', 'sources', 'prefixLists'] as const;

const RESTRICTING = RESTRICTIONS.flatMap((key) => [ALB_ANNOTATIONS[key], NLB_ANNOTATIONS[key]]);

/** No other annotation is stored. Some hold secrets. */
export function isOfInterest(key: string): boolean {
  return KNOWN.has(key) || key.startsWith(ALB_ACTIONS) || meantBy(key) !== undefined;
}

/** The restricting annotation that an unknown one differs from only in case, plural or dashes. */
export function meantBy(key: string): string | undefined {
  return KNOWN.has(key) ? undefined : RESTRICTING.find((name) => outline(name) === outline(key));
}

function outline(key: string): string {
  return key.toLowerCase().replace(/[^a-z]|aws|s/g, '');
}
