import { chromium } from '@playwright/test';
import { stringify } from 'yaml';

import type { Lab } from '@/lib/lab';
import playwright from '@/playwright.config';

import type { startOidcProvider } from '../support/oidc-provider';
import { Client, type Json, PASSWORD, range } from '../support/client';
import { enrolHost } from '../support/hosts';
import { app, filesOf } from '../support/kubernetes';
import { type GuestName, guestOf, HOST } from './site';

// Every call here goes to the released server, so it keeps to that version's API.

const FAR_OFF = '2099-01-01T00:00:00Z';

async function addMember(admin: Client, name: string, projectName: string) {
  const { project } = await admin.ok('POST', '/v3/projects', { project: { name: projectName } });
  const { user } = await admin.ok('POST', '/v3/users', { user: { name, password: PASSWORD } });
  await admin.ok('PUT', `/v3/projects/${project.id}/users/${user.id}/roles/member`);
  return Client.signIn(admin.url, name, projectName);
}

async function addPolicy(member: Client) {
  const group = async (name: string, more = {}): Promise<string> =>
    (await member.create('security_group', { name, ...more })).id;
  const admit = async (id: string, rule: object) => {
    for (const protocol of ['tcp', 'udp']) await member.addRule(id, { protocol, ...rule });
  };
  const { id: port_group_id } = await member.create('port_group', {
    name: 'web-ports',
    description: 'tab\t "quoted" back\\slash é 🔥',
    ports: [range(80), range(443), range([8000, 8010])],
  });
  const offices = await member.create('address_group', {
    name: 'offices',
    addresses: ['10.0.0.10/32', '203.0.113.0/24', '2001:db8::/32'],
  });
  const [web, db, clients] = [await group('web'), await group('db'), await group('clients')];
  for (const ethertype of ['IPv4', 'IPv6']) await admit(web, { port_group_id, ethertype });
  await admit(db, { ...range(5432), remote_group_id: web });
  await admit(db, { ...range(9090), remote_address_group_id: offices.id, expires_at: FAR_OFF });
  await member.addRule(db, { protocol: 'icmp', port_range_min: 8, remote_ip_prefix: '10.0.0.0/8' });
  await member.addRule(await group('storage', { stateful: false }), range(3260));
  await member.ok('PUT', `/v2.0/security-groups/${web}/tags`, { tags: ['public', 'tier:1'] });
  return { web, db, clients, port_group_id, offices: offices.id as string };
}

/** All that needs no guest and no agent. */
export async function populate(admin: Client) {
  const member = await addMember(admin, 'shop-member', 'shop');
  const borrower = await addMember(admin, 'staging-member', 'staging');
  const { projectId: project_id } = member;
  const policy = await addPolicy(member);
  const front = await member.createNetwork('10.0.0.0/24', 'fd00::/64');
  const apps = await member.createNetwork('10.1.0.0/24');
  const host = await enrolHost(admin, HOST, { 'br-vms': apps.id });

  const ids: Partial<Record<GuestName, string>> = {};
  for (const [name, group, more] of [
    ['client', policy.clients],
    ['web', policy.web, { allowed_address_pairs: [{ ip_address: '10.0.0.100' }] }],
    ['db', policy.db],
    ['app', policy.web, { network_id: apps.id, 'binding:host_id': HOST }],
    ['retired', policy.web, { network_id: apps.id, 'binding:host_id': HOST }],
  ] as [GuestName, string, object?][]) {
    const { mac, addresses } = guestOf(name);
    const fixed_ips = addresses.map((ip_address) => ({ ip_address }));
    const own = { name, project_id, mac_address: mac, fixed_ips, security_groups: [group] };
    ids[name] = (await admin.create('port', { network_id: front.id, ...own, ...more })).id;
  }
  await member.ok('PATCH', `/api/v1/interfaces/${ids.app}/instance`, {
    hostname: 'app-01',
    user_data: btoa('#cloud-config\n'),
  });

  await member.share('port_group', policy.port_group_id, borrower.projectId);
  await member.share('security_group', policy.web, borrower.projectId);
  await admin.share('address_group', policy.offices, '*');
  await member.share('network', front.id, borrower.projectId);
  const lent = await borrower.create('security_group', { name: 'preview' });
  await borrower.addRule(lent.id, {
    port_group_id: policy.port_group_id,
    remote_group_id: policy.web,
  });
  await admin.ok('PUT', `/v2.0/quotas/${borrower.projectId}`, { quota: { port_group: 7 } });

  await addCluster(borrower);
  await addGuardrails(admin, project_id);
  await admin.ok('POST', '/api/v1/hosts', { name: 'rack-1' });
  await admin.ok('PUT', '/api/v1/hosts/rack-1/rack-switch', { budget: 8 });
  await admin.ok('PUT', `/api/v1/machines/${HOST}/wiring`, { sriov_physnets: ['fabric'] });
  const absent = { tap: 'tap-absent', allowedMac: '52:54:00:00:01:01', allowedIps: ['10.1.0.50'] };
  const files = [{ name: 'absent.yaml', content: manifestOf('absent', absent) }];
  await admin.ok('POST', '/api/v1/apply', { host: HOST, files });

  const { application_credential: credential } = await member.ok(
    'POST',
    `/v3/users/${member.account.userId}/application_credentials`,
    { application_credential: { name: 'pipeline', expires_at: FAR_OFF } },
  );
  return { member, borrower, policy, ids, hostToken: host.token, credential: credential as Json };
}

async function addCluster(owner: Client) {
  const network = (await owner.createNetwork('10.2.0.0/24')).id;
  const nodes = await owner.create('security_group', { name: 'nodes' });
  await owner.create('port', { name: 'node-1', network_id: network, security_groups: [nodes.id] });
  const cluster = { name: 'prod-1', network, nodes: ['node-1'] };
  await owner.ok('POST', '/api/v1/clusters', { cluster });
  await owner.ok('POST', '/api/v1/clusters/prod-1/apply', filesOf(app('store', 30080)));
  const listeners = [{ port: 443, node_port: 30443 }];
  const balancer = { name: 'partners', listeners, sources: ['192.0.2.0/24'] };
  await owner.ok('POST', '/api/v1/clusters/prod-1/balancers', { balancer });
}

async function addGuardrails(admin: Client, project_id: string) {
  for (const guardrail of [
    { name: 'no-telnet', project_id: null, mode: 'never', services: 'tcp/23', action: 'warn' },
    {
      name: 'db-is-private',
      project_id,
      security_group: 'db',
      mode: 'never',
      services: 'tcp/22',
      action: 'refuse',
    },
  ]) {
    await admin.ok('POST', '/api/v1/guardrails', { remote: 'internet', ...guardrail });
  }
}

export function manifestOf(name: string, spec: object) {
  const header = { apiVersion: 'pivirt.hu/v1', kind: 'PortSecurity', metadata: { name } };
  return stringify({ ...header, spec: { bridge: 'br-vms', ...spec } });
}

export async function addOwnersSwitch(lab: Lab) {
  await lab.nbctl('ls-add', 'office');
  for (const name of ['wiki', 'desk'] as const) {
    const { mac, addresses } = guestOf(name);
    await lab.nbctl(
      'lsp-add',
      'office',
      name,
      '--',
      'lsp-set-addresses',
      name,
      `${mac} ${addresses[0]}`,
    );
  }
  await lab.nbctl('lsp-set-port-security', 'wiki', guestOf('wiki').mac);
  await lab.nbctl('acl-add', 'office', 'to-lport', '900', 'outport == "desk" && sctp', 'drop');
}

export async function signInByOidc(
  url: string,
  provider: Awaited<ReturnType<typeof startOidcProvider>>,
) {
  provider.register(`${url}/api/auth/callback/oidc`);
  provider.people.set('subject-1', { preferred_username: 'auditor', groups: ['audit'] });
  const browser = await chromium.launch(playwright.use?.launchOptions);
  try {
    const page = await browser.newPage();
    await page.goto(`${url}/sign-in`);
    await page.getByRole('button', { name: 'Continue with single sign-on' }).click();
    await page.getByLabel('Subject').fill('subject-1');
    await page.getByRole('button', { name: 'Log in' }).click();
    await page.waitForURL(`${url}/`);
  } finally {
    await browser.close();
  }
}
