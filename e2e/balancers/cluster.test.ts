import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import { type Json, range } from '../support/client';
import { app, binding, filesOf, ingress, nlb, service } from '../support/kubernetes';
import { startTestServer, type TestServer } from '../support/server';
import { addCluster, messageOf, PATH } from './fixture';

const Fw = 'k8s-shop-web-074a5bf289';
const Fa = 'k8s-shop-api-e410c49cc4';
const web = (notes = {}) => app('web', 31223, notes);
const api = (notes = {}) => app('api', 32331, notes);

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const start = (flags?: object) => addCluster(server.admin, flags);

describe.concurrent('a cluster', () => {
  it('opens its ports in four modes, and offers the exact one as a fix', async () => {
    const { member, apply, tryApply, set, trySet, prune, state } = await start();
    const onNodes = async () => (await state()).rules.nodes;
    await apply(app('http', 80), app('https', 443));
    const { findings } = await member.ok('GET', '/api/v1/findings');
    expect(findings.map(({ title }: Json) => title)).toEqual([
      'Load balancers can reach 362 extra ports',
    ]);
    await member.ok('POST', `/api/v1/findings/${findings[0].id}/fix`);
    expect(await onNodes()).toEqual(['tcp {80,443} from B']);
    await prune(app('http', 80), app('next', 81), app('other', 500));
    expect(await onNodes()).toEqual(['tcp {80-81,500} from B']);
    expect(await member.ok('GET', `${PATH}/ports`)).toMatchObject({
      needed: 3,
      open: 3,
      rules: 1,
      rules_with_a_group_each: 3,
      ports: ['http', 'next', 'other'].map((name) => ({ users: [{ service: `shop/${name}` }] })),
    });

    await set({ disable_restricted_sg_rules: true });
    expect(await onNodes()).toEqual(['tcp all from B']);
    expect(await member.list('port_group')).toEqual([]);
    expect(messageOf(await trySet({ backend_traffic_port_ranges: '1-100' }))).toContain(
      'shop/other needs port 500, outside',
    );
    await set({ backend_traffic_port_ranges: '0-100, 500' });
    expect(await onNodes()).toEqual(['tcp 1-100 from B', 'tcp 500 from B']);
    expect(messageOf(await tryApply(web()))).toContain(
      'outside --backend-traffic-port-ranges (1-100, 500)',
    );
    expect(
      messageOf(await trySet({ backend_port_mode: 'exact', disable_restricted_sg_rules: true })),
    ).toContain('Choose one mode');
    await set({ backend_traffic_port_ranges: '' });
    expect(await onNodes()).toEqual(['tcp 80-500 from B']);
  });

  it('reports a sensitive port that it opens to the internet, and offers no fix', async () => {
    const { member, apply } = await start({ backend_port_mode: 'exact' });
    const redis = [{ port: 6379, nodePort: 30079 }];
    await apply(
      nlb('cache', redis),
      nlb('private', redis, {}, { loadBalancerSourceRanges: ['10.0.0.0/8'] }),
      binding('old', [{ ipBlock: { cidr: '0.0.0.0/0' } }], [{ port: 22 }]),
    );
    const { findings } = await member.ok('GET', '/api/v1/findings');
    expect(findings).toMatchObject([
      {
        title: expect.stringContaining('6379'),
        subject: { name: expect.stringMatching(/^k8s-shop-cache-/) },
        severity: 'high',
        fix: null,
      },
      { title: expect.stringContaining('22 (ssh)'), subject: { name: 'nodes' }, fix: null },
    ]);
    expect(messageOf(await member.call('POST', `/api/v1/findings/${findings[0].id}/fix`))).toMatch(
      /^409 This finding has no fix/,
    );
  });

  it("warns of a Service that gets no balancer, and of a node's new group", async () => {
    const { member, node, apply } = await start();
    const classic = service('classic', 30001, {}, {}, { type: 'LoadBalancer' });
    expect((await apply(web(), classic)).notices).toEqual([
      expect.stringMatching(/Service shop\/classic: .*gets no load balancer/),
    ]);
    const quarantine = await member.create('security_group', { name: 'quarantine' });
    await member.update('port', node.id, { security_groups: [quarantine.id] });
    expect((await apply(web())).notices).toEqual([expect.stringContaining('group quarantine')]);
  });

  it('changes nothing on a dry run, or when a file is applied again', async () => {
    const { member, apply, state } = await start({ backend_port_mode: 'exact' });
    const file = [...web(), { kind: 'Deployment', metadata: { name: 'web' } }];
    const tried = await member.ok('POST', `${PATH}/apply?dry_run=true`, filesOf(file));
    expect(tried.ignored).toMatchObject([{ manifest: 'Deployment default/web' }]);
    expect(JSON.stringify(tried.impact)).toContain(
      'Opens TCP 31223 from group k8s-prod-1-traffic-',
    );
    expect((await state()).attached).toEqual({});

    await apply(file);
    const activity = () => member.ok('GET', '/api/v1/activity');
    const before = await activity();
    expect((await apply(file)).balancers).toEqual([{ name: 'shop/web', result: 'unchanged' }]);
    expect(await activity()).toEqual(before);
    expect(
      messageOf(await member.call('POST', `/api/v1/activity/${before.entries[0].id}/undo`)),
    ).toMatch(/^409 This cannot be undone/);
  });

  it('works from what earlier files stored, and prunes no form', async () => {
    const { member, apply, tryApply, prune, state } = await start();
    await apply(web(), api({ 'portcullis/enable-backend-security-group': 'false' }));
    await apply(service('web', 30100));
    expect((await state()).rules.nodes).toEqual(['tcp 30100 from B', `tcp 32331 from ${Fa}`]);

    const foreign = ingress('api', { 'kubernetes.io/ingress.class': 'nginx' });
    expect((await apply(foreign)).balancers).toEqual([{ name: 'shop/api', result: 'removed' }]);
    const form = {
      name: 'mail',
      listeners: [{ port: 25, node_port: 30025 }],
      sources: ['192.0.2.7'],
    };
    const { balancer } = await member.ok('POST', `${PATH}/balancers`, { balancer: form });
    await member.ok('PUT', `${PATH}/balancers/${balancer.id}`, {
      balancer: { ...form, health_port: 30026 },
    });
    const namesake = {
      ...nlb('mail', [{ port: 25, nodePort: 30025 }]),
      metadata: { name: 'mail', namespace: 'portcullis' },
    };
    expect(messageOf(await tryApply(namesake))).toContain('from the form has this name');
    const blank = await member.call('POST', `${PATH}/apply`, {
      files: [{ name: 'stdin', content: '\n' }],
      prune: true,
    });
    expect(messageOf(blank)).toBe('400 stdin is empty.');
    await prune();
    expect(
      Object.values((await state()).rules)
        .flat()
        .sort(),
    ).toEqual(['tcp 25 from 192.0.2.7/32', 'tcp 30025-30026 from B']);

    expect(messageOf(await member.call('DELETE', PATH))).toMatch(/^409 .*still has load balancers/);
    await member.ok('DELETE', `${PATH}?cascade=true`);
    expect(await state()).toEqual({ rules: { nodes: [] }, attached: {} });
  });

  it("pools hand-written bindings with the balancers, behind the user's backend groups", async () => {
    const { member, apply, set, state } = await start();
    await member.create('security_group', { name: 'edge' });
    await member.create('address_group', { name: 'offices', addresses: ['192.0.2.0/24'] });
    await set({ backend_security_groups: ['edge'] });
    const from = [{ securityGroup: { groupID: 'edge' } }, { ipBlock: { cidr: '198.51.100.0/24' } }];
    await apply(
      web({ 'security-group-prefix-lists': 'offices' }),
      binding('old', from, [{ port: 30000 }, { port: 30010 }]),
    );
    expect(await state()).toEqual({
      rules: {
        [Fw]: ['tcp 80 from a list'],
        edge: [],
        nodes: [
          'tcp 30000 from 198.51.100.0/24',
          'tcp 30000-31223 from edge',
          'tcp 30010 from 198.51.100.0/24',
        ],
      },
      attached: { 'lb-shop-web': ['edge', Fw] },
    });
  });

  it('needs a tag to choose among the groups of a node, and follows it only at an apply', async () => {
    const { member, node, nodes, apply, set, trySet, state } = await start();
    await apply(web());
    const other = await member.create('security_group', { name: 'other' });
    await member.update('port', node.id, { security_groups: [nodes.id, other.id] });
    expect(messageOf(await trySet({}))).toContain(
      'node-1 is in 2 security groups. Tag exactly one',
    );
    await member.ok('PUT', `/v2.0/security-groups/${other.id}/tags`, {
      tags: ['kubernetes.io/cluster/prod-1=owned'],
    });
    expect((await state()).rules.other).toEqual([]);
    await set({ nodes: ['node-1'] });
    expect((await state()).rules).toMatchObject({ nodes: [], other: ['tcp 31223 from B'] });
  });

  it("leaves the user's rules alone, and makes up for one that stood in for its own", async () => {
    const { member, nodes, apply, prune, state, group } = await start();
    await apply(web());
    const remote_group_id = (await group('B')).id;
    await member.addRule(nodes.id, { ...range(22), remote_ip_prefix: '10.0.0.0/8' });
    const twin = await member.addRule(nodes.id, { ...range([31223, 32331]), remote_group_id });
    expect((await apply(api())).backend_rules).toEqual({ added: 0, removed: 1 });
    await member.delete('security_group_rule', twin.id);
    expect((await state()).rules.nodes).toEqual([
      'tcp 22 from 10.0.0.0/8',
      'tcp 31223-32331 from B',
    ]);

    const metrics = await member.addRule(nodes.id, { ...range(9100), remote_group_id });
    await prune();
    expect((await state()).rules).toEqual({
      B: [],
      nodes: ['tcp 22 from 10.0.0.0/8', 'tcp 9100 from B'],
    });
    await member.delete('security_group_rule', metrics.id);
    expect((await state()).rules).toEqual({ nodes: ['tcp 22 from 10.0.0.0/8'] });
  });

  it('keeps what it manages read-only, for operators too, and outside the quotas', async () => {
    const { member, cluster, network, node, nodes, apply, state, group, balancers } = await start({
      backend_port_mode: 'exact',
    });
    const quota = { security_group: 0, security_group_rule: 0, port: 0, port_group: 0 };
    await server.admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, { quota });
    await apply(web());
    await server.admin.ok('DELETE', `/v2.0/quotas/${member.projectId}`);
    const [shared, [ports], [{ interface_id: port }]] = await Promise.all([
      group('B'),
      member.list('port_group'),
      balancers(),
    ]);
    const rule = (await group('nodes')).security_group_rules.find((each: Json) => each.managed_by);
    expect(rule.managed_by).toBe(cluster.id);
    const before = await state();

    for (const client of [member, server.admin]) {
      const tag = (path: string) => client.call('PUT', `/v2.0/${path}/tags/mine`);
      const share = (object_type: string, object_id: string) =>
        client.tryCreate('rbac_policy', {
          object_type,
          object_id,
          action: 'access_as_shared',
          target_project: 'admin',
        });
      const addRule = (more: object) =>
        client.tryCreate('security_group_rule', { direction: 'ingress', protocol: 'tcp', ...more });
      const refusals = await Promise.all([
        client.tryUpdate('security_group', shared.id, { name: 'mine' }),
        client.tryDelete('security_group', shared.id),
        addRule({ security_group_id: shared.id }),
        addRule({ security_group_id: nodes.id, port_group_id: ports.id }),
        client.tryUpdate('security_group_rule', rule.id, { description: 'mine' }),
        client.tryDelete('security_group_rule', rule.id),
        client.changePorts('add_ports', ports.id, 22),
        client.changePorts('remove_ports', ports.id, 31223),
        client.tryDelete('port_group', ports.id),
        client.tryUpdate('port', port, { security_groups: [nodes.id] }),
        client.tryUpdate('port', port, { allowed_address_pairs: [{ ip_address: '10.0.0.0/8' }] }),
        client.tryDelete('port', port),
        client.tryUpdate('port', node.id, { security_groups: [shared.id] }),
        client.tryCreate('port', { network_id: network.id, security_groups: [shared.id] }),
        ...[`security-groups/${shared.id}`, `port-groups/${ports.id}`, `ports/${port}`].map(tag),
        share('security_group', shared.id),
        share('port_group', ports.id),
      ]);
      expect(refusals.map(messageOf)).toEqual(
        refusals.map(() => expect.stringMatching(/^409 .* is managed by cluster prod-1/)),
      );
    }
    expect((await member.tryCreate('security_group', { managed_by: cluster.id })).status).toBe(400);
    await member.update('port', port, {
      fixed_ips: [{ ip_address: '10.0.0.80' }],
      device_id: 'proxy',
    });
    expect(await state()).toEqual(before);
  });

  it('ends with one shared group and the whole range when applies race', async () => {
    const { apply, state } = await start();
    await Promise.all([0, 1, 2, 3].map((at) => apply(app(`app-${at}`, 30000 + at))));
    const { rules, attached } = await state();
    expect(rules.nodes).toEqual(['tcp 30000-30003 from B']);
    expect(Object.keys(attached)).toHaveLength(4);
  });
});
