import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import { app, ingress, nlb, service, slice } from '../support/kubernetes';
import { startTestServer, type TestServer } from '../support/server';
import { addCluster, messageOf } from './fixture';

const Fw = 'k8s-shop-web-074a5bf289';
const Fa = 'k8s-shop-api-e410c49cc4';
const OPEN = ['tcp 80 from 0.0.0.0/0'];
const web = (notes = {}) => app('web', 31223, notes);
const api = (notes = {}) => app('api', 32331, notes);

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const start = (flags?: object) => addCluster(server.admin, flags);

describe.concurrent('the worked cases', () => {
  it('L1, L2: the range follows the balancers, and the shared group goes with the last', async () => {
    const { apply, prune, state, group } = await start();
    await apply(web());
    const alone = {
      rules: { [Fw]: OPEN, B: [], nodes: ['tcp 31223 from B'] },
      attached: { 'lb-shop-web': ['B', Fw] },
    };
    expect(await state()).toEqual(alone);
    expect((await group('B')).tags).toEqual([
      'elbv2.k8s.aws/cluster=prod-1',
      'elbv2.k8s.aws/resource=backend-sg',
      'elbv2.k8s.aws/type=backend',
    ]);

    await apply(api({ 'certificate-arn': 'c1', 'ip-address-type': 'dualstack' }));
    expect(await state()).toEqual({
      rules: {
        ...alone.rules,
        [Fa]: ['tcp 443 from 0.0.0.0/0', 'tcp 443 from ::/0'],
        nodes: ['tcp 31223-32331 from B'],
      },
      attached: { ...alone.attached, 'lb-shop-api': ['B', Fa] },
    });
    await prune(web());
    expect(await state()).toEqual(alone);
    await prune();
    expect(await state()).toEqual({ rules: { nodes: [] }, attached: {} });
  });

  it('L3: without the shared group each frontend is a source, and a switch moves the rules', async () => {
    const { apply, set, state } = await start({ enable_backend_security_group: false });
    await apply(web(), api());
    const apart = await state();
    expect(apart).toEqual({
      rules: { [Fw]: OPEN, [Fa]: OPEN, nodes: [`tcp 31223 from ${Fw}`, `tcp 32331 from ${Fa}`] },
      attached: { 'lb-shop-web': [Fw], 'lb-shop-api': [Fa] },
    });
    await set({ default_backend_security_groups: [] });
    expect((await state()).rules.nodes).toEqual(['tcp 31223-32331 from B']);
    await set({ default_backend_security_groups: ['disabled'] });
    expect(await state()).toEqual(apart);
  });

  it("L4: the user's own frontend group gets backend rules only when asked", async () => {
    const { member, apply, tryApply, trySet, prune, set, state } = await start();
    await member.create('security_group', { name: 'sg-a' });
    const own = { 'security-groups': 'sg-a', 'inbound-cidrs': '10.0.0.0/8' };
    const managing = web({ ...own, 'manage-backend-security-group-rules': 'true' });
    expect((await apply(web(own))).notices).toEqual([
      expect.stringContaining('inbound-cidrs: has no effect'),
    ]);
    expect(await state()).toEqual({
      rules: { 'sg-a': [], nodes: [] },
      attached: { 'lb-shop-web': ['sg-a'] },
    });

    await apply(managing);
    expect(await state()).toEqual({
      rules: { 'sg-a': [], B: [], nodes: ['tcp 31223 from B'] },
      attached: { 'lb-shop-web': ['B', 'sg-a'] },
    });
    const disabled = { enable_backend_security_group: false };
    expect(messageOf(await trySet(disabled))).toMatch(
      /^400 Ingress shop\/web, applied earlier: .*needs the backend/,
    );
    await prune();
    await set(disabled);
    expect(messageOf(await tryApply(managing))).toMatch(
      /^400 shop.yaml:\d+: Ingress shop\/web: .*needs the backend/,
    );
    expect((await state()).attached).toEqual({});
  });

  it("L6: ip targets open each pod's port on the pods' group", async () => {
    const { member, plug, apply, state } = await start();
    const pods = await member.create('security_group', { name: 'pods' });
    await plug('pod', pods, {
      fixed_ips: [{ ip_address: '10.0.200.1' }],
      allowed_address_pairs: [{ ip_address: '10.9.0.0/24' }],
    });
    const { notices } = await apply(
      service('web', 31223, { targetPort: 'http' }),
      ingress('web', { 'target-type': 'ip', 'healthcheck-port': '9100' }),
      slice('web-a', 'web', ['10.0.200.1', '192.0.2.1'], 8080),
      slice('web-b', 'web', ['10.9.0.7'], 8443),
    );
    expect((await state()).rules).toEqual({
      [Fw]: OPEN,
      B: [],
      nodes: [],
      pods: ['tcp 8080-9100 from B'],
    });
    expect(notices).toEqual([
      expect.stringContaining("no interface on the cluster's network has 192.0.2.1"),
    ]);
    await apply(slice('web-a', 'web', []));
    expect((await state()).rules.pods).toEqual(['tcp 8443-9100 from B']);
  });

  it('L7, L8: a refusal names the manifest, and changes nothing', async () => {
    const { apply, tryApply, state } = await start();
    const dns = (...loadBalancerSourceRanges: string[]) =>
      nlb(
        'dns',
        [{ protocol: 'UDP', port: 53, nodePort: 30053 }],
        {},
        { loadBalancerSourceRanges },
      );
    const edge = { 'group.name': 'edge' };
    await apply(dns('192.0.2.0/24'), web({ ...edge, 'inbound-cidrs': '10.0.0.0/8' }), api(edge));
    const before = await state();
    expect(before.rules).toEqual({
      'k8s-shop-dns-c954be9379': ['udp 53 from 192.0.2.0/24'],
      'k8s-edge-054a6b99ef': ['tcp 80 from 10.0.0.0/8'],
      B: [],
      nodes: ['tcp 30053-32331 from B', 'udp 30053 from B'],
    });
    const refusal = await tryApply(
      app('fine', 30001),
      dns('192.0.2.0/24', '2001:db8::/32'),
      api({ ...edge, 'inbound-cidrs': '172.16.0.0/12' }),
    );
    expect(messageOf(refusal)).toMatch(
      /sources conflict on port 80.*Ingress shop\/api\n.*Service shop\/dns.*not dual-stack/,
    );
    expect(
      messageOf(
        await tryApply(app('fine', 30001), app('late', 30002, { 'security-groups': 'absent' })),
      ),
    ).toMatch(/Ingress shop\/late: .*security-groups: Security group "absent" could not be found/);
    expect(await state()).toEqual(before);
  });
});
