// Restrictions that a reader would expect of a manifest, and that no security group holds.
import { ALB as ALB_PREFIX, ALB_ANNOTATIONS as ALB } from './annotation-names';
import { ALB_CLASS, type Classes } from './classes';
import type { Notice } from './fault';
import { type Ingress, type Manifest, placeIn } from './kinds';

/** The fields of a document that its manifest does not keep. */
export interface Unread {
  readonly metadata: { readonly annotations: Record<string, unknown> };
  readonly spec: Record<string, unknown>;
}

const PER_REQUEST = 'restricts requests, which a security group cannot; your proxy must do it';
const REQUEST_FILTER = /^(wafv2-acl-(arn|name)|waf-acl-id|web-acl-id|auth-type|jwt-validation)$/;

export function unenforcedIn(known: Classes, manifest: Manifest, unread: Unread): Notice[] {
  const fields = manifest.kind === 'IngressClassParams' ? ['wafv2AclArn', 'wafv2AclName'] : [];
  const annotations = Object.entries(unread.metadata.annotations).filter(filtersRequests);
  const places = [
    ...fields.filter((key) => unread.spec[key]).map((key) => placeIn(manifest, 'spec', key)),
    ...annotations.map(([key]) => placeIn(manifest, 'metadata', 'annotations', key)),
  ];
  return [
    ...places.map((place) => ({ ...place, message: PER_REQUEST })),
    ...(manifest.kind === 'Ingress' ? unseenParams(known, manifest) : []),
  ];
}

function filtersRequests([key, value]: [string, unknown]): boolean {
  if (!key.startsWith(ALB_PREFIX)) return false;
  const [name, text] = [key.slice(ALB_PREFIX.length), JSON.stringify(value)];
  if (name.startsWith('conditions.')) return text.includes('source-ip');
  if (name === 'mutual-authentication') return text.includes('verify');
  return REQUEST_FILTER.test(name) && !!value && value !== 'none';
}

function unseenParams({ classes }: Classes, ingress: Ingress): Notice[] {
  const named = classes.get(ingress.spec.ingressClassName ?? ALB_CLASS);
  if (!(ALB.class in ingress.metadata.annotations) || !named?.spec.parameters) return [];
  const message = `takes the place of IngressClass ${named.metadata.name}, whose parameters so restrict nothing`;
  return [{ ...placeIn(ingress, 'metadata', 'annotations', ALB.class), message }];
}
