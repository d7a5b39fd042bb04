import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import {
  app,
  binding,
  classParams,
  ingress,
  ingressClass,
  labelled,
  nlb,
  service,
} from '../support/kubernetes';
import { startTestServer, type TestServer } from '../support/server';
import { addCluster, messageOf } from './fixture';

const Fw = 'k8s-shop-web-074a5bf289';
const EDGE = 'k8s-edge-054a6b99ef';
const OFFICE = { inboundCIDRs: ['192.0.2.0/24'] };
const NARROW = ['tcp 80 from 192.0.2.0/24'];
const web = (notes = {}) => app('web', 31223, notes);
const office = (spec: object = OFFICE) => [
  classParams('office', spec),
  ingressClass('alb', 'office'),
];
const team = (name: string) => labelled('Namespace', 'shop', { team: name });
const FOR_SALES = { namespaceSelector: { matchLabels: { team: 'sales' } } };

/** An app whose Ingress names another class, or none. */
function classed(ingressClassName?: string, name = 'web', notes = {}) {
  const plain = ingress(name, notes);
  return [service(name, 31223), { ...plain, spec: { ...plain.spec, ingressClassName } }];
}

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const start = () => addCluster(server.admin);

describe.concurrent('IngressClassParams', () => {
  it('restrict the sources, overrule the annotation, and reach what was applied earlier', async () => {
    const { apply, prune, set, state } = await start();
    const frontend = async () => (await state()).rules[Fw];
    await apply(web(), office());
    expect(await frontend()).toEqual(NARROW);
    expect((await apply(web({ 'inbound-cidrs': '0.0.0.0/0' }))).notices).toEqual([
      expect.stringContaining('inbound-cidrs: has no effect, since IngressClassParams office'),
    ]);
    await set({ backend_port_mode: 'exact' });
    expect(await frontend()).toEqual(NARROW);

    await apply(classParams('office', { inboundCIDRs: ['198.51.100.0/24'] }));
    expect(await frontend()).toEqual(['tcp 80 from 198.51.100.0/24']);
    await prune(web(), ingressClass('alb'));
    expect(await frontend()).toEqual(['tcp 80 from 0.0.0.0/0']);
    await apply(office());
    expect(await frontend()).toEqual(NARROW);
    expect((await apply(office())).balancers).toEqual([]);
  });

  it('give the prefix lists, the listener, the families, the target type and the group', async () => {
    const { member, apply, tryApply, state } = await start();
    await member.create('address_group', { name: 'offices', addresses: ['192.0.2.0/24'] });
    const dual = { 'ip-address-type': 'dualstack' };
    for (const field of ['prefixListsIDs', 'PrefixListsIDs']) {
      await apply(
        web(dual),
        office({ [field]: ['offices'], ipAddressType: 'ipv4', certificateArn: ['c1'] }),
      );
      expect((await state()).rules[Fw]).toEqual(['tcp 443 from a list']);
    }
    await apply(app('api', 32331, { 'group.name': 'mine', 'target-type': 'instance' }));
    await apply(
      office({ ...OFFICE, group: { name: 'edge' }, targetType: 'ip', scheme: 'internal' }),
    );
    expect(await state()).toEqual({
      rules: { [EDGE]: NARROW, B: [], nodes: [] },
      attached: { 'lb-edge': ['B', EDGE] },
    });
    const facing = classed('open', 'shop', { 'group.name': 'edge', scheme: 'internet-facing' });
    expect(messageOf(await tryApply(facing, ingressClass('open')))).toContain('disagree');
  });

  it('are never lifted by a file that lacks them, or misspells them', async () => {
    const { apply, tryApply, tryPrune, state } = await start();
    await apply(web(), office());
    const before = await state();
    const alb = ingressClass('alb', 'office');
    for (const [reply, message] of [
      [await tryPrune(web()), 'pruning would remove IngressClass alb'],
      [await tryPrune(web(), alb), 'IngressClassParams "office", which is neither'],
      [await tryApply(ingressClass('alb', 'absent')), 'Ingress shop/web, applied earlier'],
      [
        await tryApply(
          ingressClass('alb', '', { parameters: { kind: 'ConfigMap', name: 'office' } }),
        ),
        'must have the apiGroup',
      ],
      [
        await tryApply(
          ingressClass('alb', '', { parameters: null, parameter: alb.spec.parameters }),
        ),
        'spec.parameter: is not a known',
      ],
      [
        await tryApply(office({ inboundCidrs: ['192.0.2.0/24'] })),
        'spec.inboundCidrs: is not a known',
      ],
      [await tryApply({ ...classParams('office'), ...OFFICE }), 'its indentation'],
      [await tryApply(office({ inboundCIDRs: [] })), 'is empty'],
      [await tryApply(office({ inboundCIDRs: null })), 'spec.inboundCIDRs'],
      [
        await tryApply(office({ inboundCIDRs: ['office'] })),
        'IngressClassParams office: spec.inboundCIDRs: "office" is not a CIDR',
      ],
      [
        await tryApply(office({ namespaceSelector: { team: 'sales' } })),
        'namespaceSelector.team: is not a known',
      ],
      [await tryApply(office(FOR_SALES)), 'needs the labels of Namespace "shop"'],
    ] as const) {
      expect(messageOf(reply)).toMatch(/^400 /);
      expect(messageOf(reply)).toContain(message);
    }
    expect(messageOf(await tryPrune(web(), office({ inboundCIDRs: [] })))).not.toContain(
      'is neither',
    );
    expect(await state()).toEqual(before);
  });

  it('admit only the namespaces that they select', async () => {
    const { apply, state } = await start();
    await apply(web(), office({ ...OFFICE, ...FOR_SALES }), team('sales'));
    expect((await state()).rules[Fw]).toEqual(NARROW);
    for (const file of [[team('lab')], web()]) {
      expect((await apply(file)).notices).toEqual([
        expect.stringMatching(/Ingress shop\/web.*does not admit its namespace/),
      ]);
      expect(await state()).toEqual({ rules: { nodes: [] }, attached: {} });
    }
    for (const [operator, key, values, admits] of [
      ['In', 'team', ['lab'], true],
      ['NotIn', 'team', ['lab'], false],
      ['NotIn', 'tier', ['lab'], true],
      ['Exists', 'constructor', [], false],
      ['DoesNotExist', 'team', [], false],
      ['In', 'kubernetes.io/metadata.name', ['shop'], true],
    ] as const) {
      await apply(
        web(),
        office({ namespaceSelector: { matchExpressions: [{ key, operator, values }] } }),
      );
      expect(Fw in (await state()).rules, `${key} ${operator}`).toBe(admits);
    }
  });

  it('do not open an ingress group by barring the member that had its sources', async () => {
    const { apply, tryApply, state } = await start();
    const edge = { 'group.name': 'edge' };
    await apply(
      web(edge),
      office({ ...OFFICE, ...FOR_SALES }),
      team('sales'),
      classed('open', 'api', edge),
      ingressClass('open'),
    );
    expect(messageOf(await tryApply(team('lab')))).toMatch(
      /^400 Ingress shop\/api.*no sources but those of Ingress shop\/web/,
    );
    expect((await state()).rules[EDGE]).toEqual(NARROW);
  });
});

describe.concurrent('a class', () => {
  it('is known by its controller, and may be the default', async () => {
    const { apply, prune, state } = await start();
    const params = classParams('office', OFFICE);
    const nginx = { controller: 'k8s.io/ingress-nginx' };
    const fallback = ingressClass('inner', 'office', {}, true);
    const misspelt = { ...ingress('web'), spec: { ingressClassname: 'nginx' } };
    for (const [file, frontend] of [
      [[classed('inner'), ingressClass('inner', 'office'), params], NARROW],
      [[classed('inner')], undefined],
      [[classed(), fallback, params], NARROW],
      [[classed(), ingressClass('inner', 'office'), params], undefined],
      [[web(), ingressClass('alb', '', nginx)], undefined],
    ] as const) {
      await prune(...file);
      expect((await state()).rules[Fw]).toEqual(frontend);
    }
    await expect(
      apply(classed(), fallback, params, ingressClass('nginx', '', nginx, true)),
    ).rejects.toThrow('both inner and nginx are the default');
    await expect(apply(misspelt, fallback, params)).rejects.toThrow('ingressClassname');

    await apply(web(), ingressClass('alb'));
    expect((await apply(ingressClass('alb', '', nginx))).balancers).toEqual([
      { name: 'shop/web', result: 'removed' },
    ]);
  });

  it('must be applied with an Ingress that comes from a cluster', async () => {
    const { apply, tryApply, tryPrune, state } = await start();
    const metadata = { name: 'web', namespace: 'shop', uid: 'u1' };
    const live = [service('web', 31223), { ...ingress('web'), metadata }];
    const refusal = /^400 .*IngressClass alb was never applied.*add ingressclasses/;
    expect(messageOf(await tryApply(live))).toMatch(refusal);
    expect((await state()).attached).toEqual({});
    await apply(live, office());
    expect((await apply(live)).notices).toEqual([]);
    expect(messageOf(await tryPrune(live))).toMatch(/^400 /);
    expect((await state()).rules[Fw]).toEqual(NARROW);
  });

  it('draws a warning where a restriction does not hold', async () => {
    const { apply } = await start();
    const warnings = async (...file: object[]) => (await apply(...file)).notices.join('\n');
    expect(await warnings(web(), office())).toBe('');
    expect(await warnings(web({ 'kubernetes.io/ingress.class': 'alb' }))).toContain(
      'parameters so restrict nothing',
    );
    const bySource = [{ field: 'source-ip', sourceIpConfig: { values: ['192.0.2.0/24'] } }];
    expect(await warnings(web({ 'conditions.web': JSON.stringify(bySource) }))).toContain(
      'your proxy must',
    );
    expect(await warnings(office({ wafv2AclName: 'block' }))).toContain(
      'wafv2AclName: restricts requests',
    );
  });
});

describe.concurrent('what a real cluster holds', () => {
  it('a reference to what is gone draws a warning, and the rest applies', async () => {
    const { apply, prune, state } = await start();
    await apply(web(), app('old', 32000));
    const { notices } = await prune(
      web({ 'inbound-cidrs': '192.0.2.0/24' }),
      ingress('old'),
      ingress('port', {}, { name: 'web', port: { number: 81 } }),
      ingress('action', {}, { name: 'gone', port: { name: 'use-annotation' } }),
      binding('pods', [{ ipBlock: { cidr: '10.0.0.0/8' } }], [], { targetType: 'ip' }),
    );
    expect(notices).toEqual(
      [
        /shop\/action: .*actions.gone is missing/,
        /shop\/old: .*Service shop\/old is neither/,
        /shop\/port: .*no TCP port "81"/,
        /shop\/pods: .*Service shop\/pods is neither/,
      ].map((each) => expect.stringMatching(each)),
    );
    expect((await state()).rules).toMatchObject({ [Fw]: NARROW, nodes: ['tcp 31223 from B'] });
    await apply(service('old', 32001));
    expect((await state()).rules.nodes).toEqual(['tcp 31223-32001 from B']);
  });

  it('what is being deleted has no balancer', async () => {
    const { apply, state } = await start();
    const file = [ingress('web'), nlb('dns', [{ port: 53, nodePort: 30053 }])];
    await apply(service('web', 31223), file);
    const deletionTimestamp = '2026-01-02T03:04:05Z';
    await apply(
      file.map((each) => ({ ...each, metadata: { ...each.metadata, deletionTimestamp } })),
    );
    expect(await state()).toEqual({ rules: { nodes: [] }, attached: {} });
  });

  it("a node selector opens only the selected nodes' groups", async () => {
    const { member, node, plug, apply, prune, set, tryApply, state } = await start();
    const edge = { 'target-node-labels': 'role=edge' };
    await apply(web(edge));
    expect((await state()).rules.nodes).toEqual(['tcp 31223 from B']);
    await prune();
    await plug('node-3', await member.create('security_group', { name: 'gateways' }));
    await set({ nodes: ['node-1', 'node-3'] });
    expect(messageOf(await tryApply(web(edge)))).toContain('add nodes to kubectl get');

    const first = (role: string) =>
      labelled(
        'Node',
        'ip-10',
        { role },
        { addresses: [{ type: 'InternalIP', address: node.fixed_ips[0].ip_address }] },
      );
    await apply(
      web(edge),
      nlb('dns', [{ port: 53, nodePort: 31222 }], {
        'aws-load-balancer-target-node-labels': 'role=edge',
      }),
      binding('old', [{ ipBlock: { cidr: '10.0.0.0/8' } }], [{ port: 22 }], {
        nodeSelector: { matchLabels: { role: 'edge' } },
      }),
      first('db'),
      labelled('Node', 'node-3', { role: 'edge' }),
    );
    const open = ['tcp 22 from 10.0.0.0/8', 'tcp 31222-31223 from B'];
    expect((await state()).rules).toMatchObject({ nodes: [], gateways: open });
    await apply(first('edge'), labelled('Node', 'node-3', {}));
    expect((await state()).rules).toMatchObject({ nodes: open, gateways: [] });
  });
});
