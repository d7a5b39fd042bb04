import { stringify } from 'yaml';

export const ALB = 'alb.ingress.kubernetes.io/';
export const NLB = 'service.beta.kubernetes.io/';

type Notes = Record<string, unknown>;

/** A key without a slash gets the prefix. */
function metadata(name: string, prefix = '', notes: Notes = {}) {
  const entries = Object.entries(notes).map(([key, value]) => [
    key.includes('/') ? key : prefix + key,
    value,
  ]);
  return { name, namespace: 'shop', annotations: Object.fromEntries(entries) };
}

/** Port 80, target port 8080. */
export function service(
  name: string,
  nodePort?: number,
  port: object = {},
  notes: Notes = {},
  spec = {},
) {
  const ports = [{ port: 80, targetPort: 8080, nodePort, ...port }];
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: metadata(name, ALB, notes),
    spec: { type: 'NodePort', ports, ...spec },
  };
}

export function ingress(
  name: string,
  notes: Notes = {},
  backend = { name, port: { number: 80 } as object },
) {
  const paths = [{ path: '/', pathType: 'Prefix', backend: { service: backend } }];
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: metadata(name, ALB, notes),
    spec: { ingressClassName: 'alb', rules: [{ http: { paths } }] },
  };
}

/** An Ingress and its Service. */
export function app(name: string, nodePort: number, notes: Notes = {}) {
  return [service(name, nodePort), ingress(name, notes)];
}

export function nlb(name: string, ports: object[], notes: Notes = {}, spec: object = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { ...metadata(name, NLB, notes), uid: 'u1' },
    spec: { type: 'LoadBalancer', loadBalancerClass: 'service.k8s.aws/nlb', ports, ...spec },
  };
}

export function slice(name: string, ofService: string, addresses: string[], port?: number) {
  return {
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { ...metadata(name), labels: { 'kubernetes.io/service-name': ofService } },
    addressType: 'IPv4',
    endpoints: addresses.map((address) => ({ addresses: [address] })),
    ports: port ? [{ name: '', port }] : null,
  };
}

export function binding(name: string, from: object[], ports: object[], spec: object = {}) {
  return {
    apiVersion: 'elbv2.k8s.aws/v1beta1',
    kind: 'TargetGroupBinding',
    metadata: metadata(name),
    spec: { serviceRef: { name, port: 80 }, networking: { ingress: [{ from, ports }] }, ...spec },
  };
}

export function classParams(name: string, spec?: object) {
  return {
    apiVersion: 'elbv2.k8s.aws/v1beta1',
    kind: 'IngressClassParams',
    metadata: { name },
    spec,
  };
}

export function ingressClass(name: string, params?: string, spec: object = {}, isDefault = false) {
  const parameters = params
    ? {
        apiGroup: 'elbv2.k8s.aws',
        kind: 'IngressClassParams',
        name: params,
      }
    : undefined;
  const annotations = { 'ingressclass.kubernetes.io/is-default-class': String(isDefault) };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'IngressClass',
    metadata: { name, annotations },
    spec: { controller: 'ingress.k8s.aws/alb', parameters, ...spec },
  };
}

/** A Namespace or a Node. */
export function labelled(kind: string, name: string, labels: object, status?: object) {
  return { apiVersion: 'v1', kind, metadata: { name, labels }, status };
}

/** As `kubectl get -o yaml` prints them. */
export function listOf(...items: (object | object[])[]) {
  return stringify(
    { apiVersion: 'v1', kind: 'List', items: items.flat() },
    { aliasDuplicateObjects: false },
  );
}

/** The body of an apply. */
export function filesOf(...items: (object | object[])[]) {
  return { files: [{ name: 'shop.yaml', content: listOf(...items) }] };
}
