import { createHash } from 'node:crypto';

import { describe, expect, test } from 'vitest';

import {
  ALB,
  app,
  binding,
  ingress,
  listOf,
  NLB,
  nlb,
  service,
  slice,
} from '@/e2e/support/kubernetes';
import { describeProblem, readDocuments } from '@/lib/formats/documents';
import { groupBy } from '@/lib/policy/group-by';

import { Fault } from './fault';
import { indexBackends, planStack, stackOf } from './plan';
import { readManifests } from './read';
import { DEFAULT_SETTINGS, type Settings } from './settings';

const read = (...items: object[]) => readManifests(readDocuments('shop.yaml', listOf(...items)));

/** The plan of the one stack that these make, in short words. */
function plan(items: object[], settings: Partial<Settings> = {}) {
  const { manifests: found, problems } = read(...items);
  if (problems[0]) throw new Error(describeProblem(problems[0]));
  const manifests = found.map(({ manifest }) => manifest);
  const notices: string[] = [];
  const context = {
    ...indexBackends(manifests),
    cluster: 'prod-1',
    sha256: (text: string) => createHash('sha256').update(text).digest('hex'),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    mostRules: 10,
    notify: ({ message }) => notices.push(message),
  };
  const [members, ...others] = groupBy(manifests.filter(stackOf), stackOf).values();
  expect(others).toEqual([]);
  const { balancer, needs } = planStack(context, members);
  return {
    name: balancer?.frontend?.name,
    backend: balancer?.backend,
    frontend: balancer?.frontend?.rules.map(
      ({ protocol, port, family, from }) =>
        `${protocol} ${port} from ${'cidr' in from ? from.cidr : `${from.addressGroup.value} v${family}`}`,
    ),
    needs: needs.map(
      ({ protocol, port, pods, family }) =>
        `${protocol} ${port ?? 'all'} on ${pods ?? `nodes v${family}`}`,
    ),
    notices,
  };
}

function refusalOf(items: object[], settings?: Partial<Settings>) {
  try {
    return plan(items, settings);
  } catch (error) {
    return `${error instanceof Fault ? `${error.place.manifest}: ` : ''}${error.message}`;
  }
}

const web = (notes = {}) => app('web', 31223, notes);
const edge = (first = {}, second = {}) => [
  ...app('web', 31223, { 'group.name': 'edge', ...first }),
  ...app('api', 32331, { 'group.name': 'edge', ...second }),
];
const dns = (notes = {}, spec = {}) => [
  nlb('dns', [{ protocol: 'UDP', port: 53, nodePort: 30053 }], notes, spec),
];
const named = service('web', 31223, { targetPort: 'http' });
const fromEdge = [{ securityGroup: { groupID: 'edge' } }];
const MANAGE = 'manage-backend-security-group-rules';
const OPT_OUT = { 'portcullis/enable-backend-security-group': 'false' };

test.each<[string, object[], object]>([
  [
    'L1: no annotations',
    web(),
    {
      name: 'k8s-shop-web-074a5bf289',
      frontend: ['tcp 80 from 0.0.0.0/0'],
      needs: ['tcp 31223 on nodes v4'],
    },
  ],
  [
    'L2: a certificate, dual-stack',
    app('api', 32331, { 'certificate-arn': 'c1', 'ip-address-type': 'dualstack' }),
    { name: 'k8s-shop-api-e410c49cc4', frontend: ['tcp 443 from 0.0.0.0/0', 'tcp 443 from ::/0'] },
  ],
  [
    'L5: IPv6 sources are dropped, and the manage annotation is not heeded',
    web({
      'listen-ports': '[{"HTTP":80},{"HTTP":8080}]',
      'inbound-cidrs': '10.0.0.0/8, 2001:db8::/32',
      [MANAGE]: 'false',
    }),
    {
      backend: 'shared',
      frontend: ['tcp 80 from 10.0.0.0/8', 'tcp 8080 from 10.0.0.0/8'],
      needs: ['tcp 31223 on nodes v4'],
    },
  ],
  [
    'no default takes the place of dropped sources',
    web({ 'inbound-cidrs': '2001:db8::/32' }),
    { frontend: [], notices: [expect.stringContaining('2001:db8::/32 is left out')] },
  ],
  [
    'L6: a named target port, for each pod',
    [
      named,
      ingress('web', { 'target-type': 'ip', 'healthcheck-port': '9100' }),
      slice('a', 'web', ['10.0.0.1'], 8080),
      slice('b', 'web', ['10.0.0.2'], 8443),
    ],
    {
      needs: [
        'tcp 8080 on 10.0.0.1',
        'tcp 8443 on 10.0.0.2',
        'tcp 9100 on 10.0.0.1',
        'tcp 9100 on 10.0.0.2',
      ],
    },
  ],
  [
    'L7: a UDP listener is checked over TCP',
    dns({}, { loadBalancerSourceRanges: ['192.0.2.0/24'] }),
    {
      name: 'k8s-shop-dns-c954be9379',
      frontend: ['udp 53 from 192.0.2.0/24'],
      needs: ['udp 30053 on nodes v4', 'tcp 30053 on nodes v4'],
    },
  ],
  [
    'L8: a silent member inherits the sources',
    edge({ 'inbound-cidrs': '10.0.0.0/8' }),
    { name: 'k8s-edge-054a6b99ef', frontend: ['tcp 80 from 10.0.0.0/8'] },
  ],
  [
    'but not on a port of its own',
    edge({ 'inbound-cidrs': '10.0.0.0/8' }, { 'listen-ports': '[{"HTTP":81}]' }),
    { frontend: ['tcp 80 from 10.0.0.0/8', 'tcp 81 from 0.0.0.0/0'] },
  ],
  [
    'sources agree as sets',
    edge(
      { 'inbound-cidrs': '10.0.0.5/8,192.0.2.0/24' },
      { 'inbound-cidrs': ' 192.0.2.0/24, ,10.0.0.0/8' },
    ),
    { frontend: ['tcp 80 from 10.0.0.0/8', 'tcp 80 from 192.0.2.0/24'] },
  ],
  [
    'a prefix list suppresses the default',
    web({ 'security-group-prefix-lists': 'offices' }),
    { frontend: ['tcp 80 from offices v4'] },
  ],
  [
    'values without quotes',
    web({ 'listen-ports': [{ HTTPS: 8443 }], 'healthcheck-port': 30000 }),
    {
      frontend: ['tcp 8443 from 0.0.0.0/0'],
      needs: ['tcp 31223 on nodes v4', 'tcp 30000 on nodes v4'],
    },
  ],
  [
    "the Service's annotation beats the Ingress's",
    [
      service('web', 31223, { name: 'http' }, { 'healthcheck-port': 'http' }),
      ingress('web', { 'healthcheck-port': '1' }),
    ],
    { needs: ['tcp 31223 on nodes v4', 'tcp 31223 on nodes v4'] },
  ],
  [
    'an IPv6 Service',
    [service('web', 31223, {}, {}, { ipFamilies: ['IPv4', 'IPv6'] }), ingress('web')],
    { needs: ['tcp 31223 on nodes v4', 'tcp 31223 on nodes v6'] },
  ],
  [
    'a forward action',
    [
      service('web', 31223),
      ingress(
        'web',
        {
          'actions.split':
            '{"forwardConfig":{"targetGroups":[{"serviceName":"web","servicePort":"80"}]}}',
        },
        { name: 'split', port: { name: 'use-annotation' } },
      ),
    ],
    { needs: ['tcp 31223 on nodes v4'] },
  ],
  [
    'the traffic policy Local',
    dns({}, { externalTrafficPolicy: 'Local', healthCheckNodePort: 32000 }),
    { needs: ['udp 30053 on nodes v4', 'tcp 32000 on nodes v4'] },
  ],
  [
    'an NLB by annotation, without pods',
    dns({ 'aws-load-balancer-type': 'nlb-ip' }, { loadBalancerClass: undefined }),
    { needs: [], notices: [expect.stringContaining('no EndpointSlice')] },
  ],
  [
    'a binding without ports is all TCP',
    [binding('old', fromEdge, [])],
    { needs: ['tcp all on nodes v4'] },
  ],
  ['a binding without networking', [binding('old', [], [], { networking: null })], { needs: [] }],
])('%s', (_, items, expected) => {
  expect(plan(items)).toMatchObject(expected);
});

describe.each([
  ['an Ingress', '', web],
  ['a Service', 'aws-load-balancer-', dns],
])('the decision table, for %s', (_, prefix, make) => {
  const own = { [`${prefix}security-groups`]: 'sg-a' };
  const manage = (value: string) => ({ [prefix + MANAGE]: value });
  const off = { enable_backend_security_group: false };
  test.each<[object, Partial<Settings>, string, boolean]>([
    [manage('not even parsed'), {}, 'shared', true],
    [{}, off, 'frontend', true],
    [OPT_OUT, {}, 'frontend', true],
    [{ [`${prefix}security-groups`]: ' , ' }, {}, 'shared', true],
    [own, {}, 'none', false],
    [own, off, 'none', false],
    [{ ...own, ...manage('T') }, {}, 'shared', false],
    [own, { enable_manage_backend_security_group_rules: true }, 'shared', false],
    [
      { ...own, ...manage('0') },
      { enable_manage_backend_security_group_rules: true },
      'none',
      false,
    ],
  ])('%j with %j has the backend %s', (notes, settings, backend, isGenerated) => {
    const planned = plan(make(notes), settings);
    expect([planned.backend, planned.name !== undefined]).toEqual([backend, isGenerated]);
    expect(planned.needs.length > 0).toBe(backend !== 'none');
  });

  test('managing needs the shared group', () => {
    expect(refusalOf(make({ ...own, ...manage('true') }), off)).toContain(
      'needs the backend security group',
    );
    expect(refusalOf(make({ ...own, ...manage('true'), ...OPT_OUT }))).toContain(
      'needs the backend security group',
    );
  });
});

test.each<[object[], string]>([
  [web({ 'listen-ports': '[{HTTP:80}]' }), 'Ingress shop/web: "[{HTTP:80}]" is not valid JSON'],
  [web({ 'listen-ports': '[]' }), 'at least one listener'],
  [web({ 'listen-ports': '[{"HTTP":65536}]' }), 'is not a port'],
  [web({ 'listen-ports': '[{"TCP":80}]' }), 'HTTP or HTTPS, not "TCP"'],
  [web({ 'inbound-cidrs': '10.0.0.0/33' }), 'is not a CIDR'],
  [web({ 'inbound-cidrs': '' }), 'is empty'],
  [web({ 'security-group-prefix-lists': '' }), 'is empty'],
  [dns({ 'aws-load-balancer-security-group-prefix-lists': ' , ' }), 'is empty'],
  [dns({}, { loadBalancerSourceRange: ['10.0.0.0/8'] }), 'spec.loadBalancerSourceRange: is not a'],
  [[{ ...dns()[0], loadBalancerSourceRanges: ['10.0.0.0/8'] }], 'its indentation'],
  [
    [{ ...ingress('web'), metadata: { name: 'web', annotation: {} } }],
    'metadata.annotation: is not',
  ],
  [
    [
      {
        ...ingress('web'),
        metadata: { name: 'web', annotations: null, [`${ALB}inbound-cidrs`]: '10.0.0.0/8' },
      },
    ],
    'its indentation',
  ],
  [web({ 'inbound-cidr': '10.0.0.0/8' }), 'did you mean alb.ingress.kubernetes.io/inbound-cidrs'],
  [dns({ 'aws-load-balancer-source-ranges': '10.0.0.0/8' }), 'did you mean'],
  [web({ 'security-groups': 'a', [MANAGE]: 'yes' }), 'must be true or false'],
  [web({ 'group.name': 'Edge' }), "is not a group's name"],
  [web({ 'group.name': 'edge', 'group.order': '1001' }), 'from -1000 to 1000'],
  [web({ 'healthcheck-port': '0' }), 'is not a port'],
  [
    web({ 'inbound-cidrs': Array.from({ length: 11 }, (_, at) => `10.${at}.0.0/16`).join() }),
    'the limit is 10',
  ],
  [[service('web'), ingress('web')], 'has no nodePort'],
  [
    [named, ingress('web', { 'target-type': 'ip' }), slice('a', 'web', ['10.0.0.1'])],
    'no port named "http"',
  ],
  [
    edge({ 'inbound-cidrs': '10.0.0.0/8' }, { 'inbound-cidrs': '172.16.0.0/12' }),
    'sources conflict on port 80',
  ],
  [edge({ 'listen-ports': '[{"HTTPS":80}]' }), 'protocols conflict on port 80'],
  [edge({ 'security-groups': 'a,b' }, { 'security-groups': 'b,a' }), 'disagree'],
  [edge({ scheme: 'internal' }, { scheme: 'internet-facing' }), 'disagree'],
  [dns({}, { loadBalancerSourceRanges: ['2001:db8::/32'] }), 'not dual-stack'],
  [dns({ 'aws-load-balancer-disable-nlb-sg': 'true' }), 'without security groups is not supported'],
  [[binding('old', fromEdge, [{ prot: 80 }])], 'ports[0].prot: is not a known field'],
  [[binding('old', fromEdge, [{ port: 'http' }])], 'a named port needs the target type ip'],
  [[{ ...ingress('web'), kind: 'ingress' }], 'kind: did you mean Ingress?'],
  [[...web(), ingress('web')], 'Ingress shop/web: is given twice'],
])('refusal %#', (items, message) => {
  expect(refusalOf(items)).toContain(message);
});

test.each<[object[], string]>([
  [web({ [`${NLB}load-balancer-source-ranges`]: '10.0.0.0/8' }), `reads ${ALB}inbound-cidrs`],
  [dns({ [`${ALB}security-groups`]: 'edge' }), `reads ${NLB}aws-load-balancer-security-groups`],
  [web({ 'security-groups': '' }), 'is empty, so it restricts nothing'],
])('a restriction without effect draws a warning %#', (items, message) => {
  expect(plan(items).notices).toEqual([expect.stringContaining(message)]);
});

test("an action's keys are read in any case", () => {
  const forward = { ForwardConfig: { TargetGroups: [{ ServiceName: 'web', ServicePort: '80' }] } };
  const backend = { name: 'canary', port: { name: 'use-annotation' } };
  const routed = ingress('web', { 'actions.canary': JSON.stringify(forward) }, backend);
  expect(plan([service('web', 31223), routed]).needs).toEqual(['tcp 31223 on nodes v4']);
});

test("what is not ours is listed, and a stranger's annotations are not kept", () => {
  const generated = {
    ...binding('k8s-web', fromEdge, []),
    metadata: { name: 'k8s-web', labels: { 'ingress.k8s.aws/stack': 'edge' } },
  };
  const { manifests, ignored } = read(
    { kind: 'Secret', metadata: { name: 'tls' } },
    { ...ingress('other'), spec: { ingressClassName: 'nginx' } },
    { ...service('knative'), apiVersion: 'serving.knative.dev/v1' },
    generated,
    ingress('web', { 'auth-idp-oidc': 'secret' }),
  );
  expect(ignored.map(({ manifest }) => manifest)).toEqual([
    'Secret default/tls',
    'Ingress shop/other',
    'Service shop/knative',
    'TargetGroupBinding default/k8s-web',
  ]);
  expect(manifests.map(({ manifest }) => manifest.metadata)).toEqual([
    { name: 'web', namespace: 'shop', annotations: {} },
  ]);
});
