import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';

import { ingress, type Json, outcome, range } from '../support/client';
import { eventually } from '../support/hosts';
import { aclsOf } from '../support/world';
import {
  FAR,
  kindsOf,
  notesOf,
  type Office,
  type OwnersAcl,
  startOffice,
  told,
  VM,
} from './office';
import { anyCase } from './random-acls';
import { acceptPath, adoptionOf, ADOPTIONS, RELEASE } from './support';

// Each preview is held against real connections, made before the change and after it.

const ANY = { protocol: null };
const OUT = { direction: 'egress', protocol: null };
/** Makes OVN track connections, so that only first packets are judged. */
const TRACKING = { priority: 1, match: 'outport == "peer" && sctp', action: 'allow-related' };
const drop = (match: string, priority = 900): OwnersAcl => ({ priority, match, action: 'drop' });

let office: Office;
let allowAll: string;

beforeAll(async () => {
  office = await startOffice();
  allowAll = await office.groupOf(ANY, OUT);
});
afterEach(() => office.reset());
afterAll(() => office?.stop());

const without = (all: string[], others: string[]) => all.filter((each) => !others.includes(each));

/** Makes a change, and holds its impact against what then passes. */
async function check(change: () => Promise<Json>, label?: string) {
  const before = await office.passing();
  const impact = await change();
  const after = await office.passing();
  const happened = { opens: without(after, before), closes: without(before, after) };
  expect({ opens: told(impact, 'opens'), closes: told(impact, 'closes') }, label).toEqual(happened);
  return { ...happened, impact };
}

async function checkRoundTrip(body: object, meanwhile?: () => Promise<unknown>, label?: string) {
  let id = '';
  const adopted = await check(async () => {
    const adoption = await office.adopt(body);
    id = adoption.id;
    return adoption.impact;
  }, label);
  await meanwhile?.();
  await check(() => office.release(id), label);
  return adopted;
}

async function addRule(group: string, attributes: object) {
  const body = { security_group_rule: ingress(group, attributes) };
  const impact = await office.preview('POST', '/v2.0/security-group-rules', body);
  const { id } = await office.member.addRule(group, attributes);
  await eventually(async () => expect(await aclsOf(office.lab, id)).toHaveLength(1));
  return impact;
}

test('a port that its owner drops at priority 900 opens only once that is confirmed', async () => {
  const { admin, member, request } = office;
  await office.setAcls([drop('outport == "vm" && tcp.dst == 5432 && ip4.src == $far')]);
  const impact = await office.preview('POST', ADOPTIONS, request(allowAll));
  expect(impact.cases[0].effects[0].text).toBe(
    'Opens TCP 5432 from 10.7.0.128/25 in anywhere (IPv4)',
  );
  expect(impact.warnings).toEqual([
    { kind: 'overrules_owner', message: 'This opens traffic that the owner keeps shut on vm.' },
  ]);

  const refusal = await admin.call('POST', ADOPTIONS, request(allowAll));
  expect(outcome(refusal)).toBe('409 ConfirmationRequired');
  expect(refusal.body.NeutronError.message).toContain(`"confirm": "${impact.token}"`);
  const confirming = (confirm: unknown) =>
    admin.call('POST', ADOPTIONS, { ...request(allowAll), confirm });
  expect(outcome(await confirming(true))).toBe('400 HTTPBadRequest');
  await office.setAcls([drop('outport == "vm" && tcp.dst == {22, 5432}')]);
  expect(outcome(await confirming(impact.token)), 'it now opens more').toBe('409 ImpactChanged');
  expect(kindsOf(await office.preview('POST', ADOPTIONS, request(allowAll)))).toContain(
    'sensitive_port',
  );
  expect(await member.list('port')).toEqual([]);

  await office.setAcls([drop('outport == "vm" && tcp.dst == 5432 && ip4.src == $far')]);
  expect(await checkRoundTrip(request(allowAll))).toMatchObject({
    opens: ['in 5432 far'],
    closes: [],
  });
  const logOf = async (reader: typeof admin) => {
    const { entries } = await reader.ok('GET', '/api/v1/activity?kind=interface');
    return JSON.stringify(await reader.ok('GET', `/api/v1/activity/${entries.at(-1).id}`));
  };
  expect(await logOf(admin)).toContain('10.7.0.128/25');
  expect(await logOf(member)).toContain('Opens TCP 5432 from part of anywhere');
  expect(await logOf(member), "the owner's addresses are not the project's to read").not.toContain(
    '10.7.0.128',
  );
});

test.for<[string, OwnersAcl[], string[]]>([
  [
    'a drop of all',
    [drop('outport == "vm" && ip')],
    ['22 near', '22 far', '80 near', '80 far', '5432 near', '5432 far'].map((each) => `in ${each}`),
  ],
  [
    "a Port_Group's reject, under an allow from a group's addresses",
    [
      { priority: 10, match: 'outport == @vms && tcp.dst == 22', action: 'reject', holder: 'vms' },
      { priority: 20, match: 'ip4.src == $peers_ip4', action: 'allow' },
    ],
    ['in 22 far'],
  ],
  [
    "a drop of the port's address",
    [drop(`ip4.dst == ${VM.address} && tcp.dst == 80`)],
    ['in 80 near', 'in 80 far'],
  ],
  ['a drop above ours', [drop('outport == "vm" && tcp.dst == 22', 2000)], []],
  [
    'a drop after balancing',
    [
      {
        ...drop('inport == "vm" && tcp.dst == 22', 5),
        direction: 'from-lport',
        isAfterBalancing: true,
      },
    ],
    [],
  ],
  ['an unreadable drop above ours', [drop('outport == "vm" && tcp.src == 7', 2000)], []],
])('%s is foreseen, and so is the release', async ([, acls, opens]) => {
  await office.setAcls([TRACKING, ...acls]);
  const adopted = await checkRoundTrip(office.request(allowAll));
  expect(adopted.opens).toEqual(opens);
  expect(without(kindsOf(adopted.impact), ['sensitive_port'])).toEqual(
    opens.length > 0 ? ['overrules_owner'] : [],
  );
});

test("what the owner's port_security shuts is foreseen", async () => {
  await office.lab.nbctl('lsp-set-port-security', 'vm', `${VM.mac} 10.7.0.99`);
  const { opens } = await checkRoundTrip(office.request(allowAll, { ip_addresses: [VM.address] }));
  expect(opens).toHaveLength(12);
});

test('default_acl_drop is foreseen, and so is what our first ACL does to the neighbours', async () => {
  await office.nbctl('--wait=hv set NB_Global . options:default_acl_drop=true');
  expect((await office.preview('POST', ADOPTIONS, office.request(allowAll))).warnings).toEqual([
    { kind: 'unknown_effect', message: expect.stringMatching(/cut off every port there/) },
  ]);
  expect(await office.passing()).toHaveLength(12);
  const { id } = await office.adopt(office.request(allowAll));
  expect(await office.passing(), 'the peer is cut off').toEqual([]);
  await office.release(id);

  const allow = (match: string, more = {}) => ({
    priority: 5,
    match,
    action: 'allow-related',
    ...more,
  });
  await office.setAcls([
    allow('arp || outport == "peer" || tcp.dst == 80'),
    allow('1', { direction: 'from-lport' }),
    allow('arp || inport == "peer" || tcp.dst == {22, 80}', {
      direction: 'from-lport',
      isAfterBalancing: true,
    }),
  ]);
  const { opens } = await checkRoundTrip(office.request(allowAll));
  expect(opens).toEqual([
    'in 22 near',
    'in 22 far',
    'in 5432 near',
    'in 5432 far',
    'out 5432 near',
    'out 5432 far',
  ]);
});

test.for<[string, OwnersAcl[], RegExp]>([
  [
    'a match that we cannot read',
    [TRACKING, drop('inport == "peer" && tcp.dst == 80')],
    /May open TCP 80 /,
  ],
  ['a tie with our rules', [TRACKING, drop('tcp.dst == 80', 1002)], /May open TCP 80 /],
  [
    'a stateless allow',
    [TRACKING, { priority: 5, match: 'udp', action: 'allow-stateless' }],
    /from connection tracking/,
  ],
])('%s is refused unless confirmed', async ([, acls, words]) => {
  await office.setAcls(acls);
  const body = office.request(allowAll);
  const impact = await office.preview('POST', ADOPTIONS, body);
  expect(kindsOf(impact)).toEqual(['unknown_effect']);
  expect([told(impact, 'opens'), told(impact, 'closes')]).toEqual([[], []]);
  expect([...notesOf(impact), impact.warnings[0].message].join()).toMatch(words);
  expect(outcome(await office.admin.call('POST', ADOPTIONS, body))).toBe(
    '409 ConfirmationRequired',
  );
  await office.adopt(body);
});

test('connections that open only because replies are tracked need a confirmation too', async () => {
  await office.setAcls([{ ...drop('inport == "vm" && ip'), direction: 'from-lport' }]);
  expect(await office.passing()).toEqual([]);
  const { impact } = await office.adopt(office.request(await office.groupOf(range(80))));
  expect(impact.warnings).toEqual([
    { kind: 'unknown_effect', message: expect.stringMatching(/replies pass/) },
  ]);
  expect(await office.passing()).toEqual(['in 80 near', 'in 80 far']);
});

test('an adoption that only closes asks nothing, and tells of the family that it shuts', async () => {
  await office.setAcls([drop('outport == "vm" && tcp.dst == 22')]);
  const body = office.request(await office.groupOf(range(80), OUT, { ...OUT, ethertype: 'IPv6' }));
  const { cases } = await office.preview('POST', ADOPTIONS, body);
  expect(cases[0].effects.map(({ text }) => text)).toEqual([
    'Closes all traffic except TCP 22 from anywhere (IPv6)',
    'Closes all traffic except TCP 22, 80 from anywhere (IPv4)',
    'Closes all traffic to anywhere (IPv6)',
  ]);
  await office.admin.ok('POST', ADOPTIONS, body);
});

test('a later change claims nothing that a foreign ACL overrules', async () => {
  const { member } = office;
  await office.setAcls([
    drop(`outport == "vm" && tcp.dst == 22 && ip4.src == ${FAR}`, 2000),
    { priority: 2000, match: 'outport == "vm" && tcp.dst == 80', action: 'allow-related' },
  ]);
  const group = await office.groupOf(range(80));
  const { id } = await office.adopt(office.request(group));
  const { opens } = await check(() => addRule(group, range(22)));
  expect(opens).toEqual(['in 22 near']);

  const rules = await member.list('security_group_rule', `security_group_id=${group}`);
  const deleting = (port: number) => {
    const rule = rules.find((each) => each.port_range_min === port);
    return office.preview('DELETE', `/v2.0/security-group-rules/${rule.id}`);
  };
  expect(told(await deleting(22), 'closes')).toEqual(['in 22 near']);
  expect((await deleting(80)).effective, 'the foreign allow keeps it open').toBe(false);
  const shutting = await office.preview('PUT', `/v2.0/ports/${id}`, {
    port: { admin_state_up: false },
  });
  expect(told(shutting, 'closes')).toEqual(['in 22 near', 'in 80 near', 'in 80 far']);

  const network = await member.createNetwork('10.9.0.0/24');
  const ordinary = await member.create('port', {
    name: 'ordinary',
    network_id: network.id,
    security_groups: [group],
  });
  const { cases } = await deleting(22);
  const closedOn = Object.fromEntries(
    cases.map((each) => [
      each.interfaces.map(({ name }) => name).join(),
      told({ cases: [each] }, 'closes').length,
    ]),
  );
  expect(closedOn).toEqual({ vm: 1, ordinary: 2 });
  await member.delete('port', ordinary.id);
});

test('accepting a port that was shut says what opens again', async () => {
  const { admin, lab } = office;
  const { id } = await office.adopt(office.request(await office.groupOf(range(80))));
  const pin = () => lab.nbctl('lsp-get-port-security', 'vm');
  await lab.nbctl('lsp-set-addresses', 'vm', `${VM.mac} ${VM.address} 10.7.0.12`);
  await eventually(async () => expect(await pin()).not.toContain(VM.mac));
  const { opens } = await check(async () => {
    const impact = await office.preview('POST', acceptPath(id), { ip_addresses: [VM.address] });
    await admin.ok('POST', acceptPath(id), { ip_addresses: [VM.address] });
    await eventually(async () => expect(await pin()).toContain(VM.mac));
    return impact;
  });
  expect(opens).toEqual(['in 80 near', 'in 80 far']);
  await lab.nbctl('lsp-set-addresses', 'vm', `${VM.mac} ${VM.address}`);
});

test('a guardrail refuses what an adoption opens, and not what a release leaves shut', async () => {
  const { admin } = office;
  await office.setAcls([drop('outport == "vm" && tcp.dst == 22')]);
  const ssh = await office.groupOf(range(22));
  const statement = {
    name: 'no-ssh',
    project_id: null,
    remote: 'internet',
    mode: 'never',
    services: 'tcp/22',
    action: 'refuse',
  };
  const { guardrail } = await admin.ok('POST', '/api/v1/guardrails', statement);
  const refusal = await admin.call('POST', `${ADOPTIONS}?dry_run=true`, office.request(ssh));
  expect(outcome(refusal)).toBe('409 GuardrailViolation');
  const { id } = await office.adopt(office.request(await office.groupOf(range(80))));
  await office.release(id);
  await admin.ok('DELETE', `/api/v1/guardrails/${guardrail.id}`);
});

test("a release says only what may open while the owner's ACLs cannot be seen", async () => {
  const { id } = await office.adopt(office.request(await office.groupOf(range(80))));
  await office.lab.stopDaemon('nb');
  try {
    await eventually(async () =>
      expect((await adoptionOf(office.admin, id)).condition).toBe('unknown'),
    );
    const impact = await office.preview('POST', RELEASE, { interface_ids: [id] });
    expect(impact.cases[0].effects).toEqual([]);
    expect(notesOf(impact)).toContain('May open all traffic except TCP 80 from anywhere (IPv4)');
    expect(kindsOf(impact)).toEqual(['sensitive_port']);
  } finally {
    await office.lab.startDaemon('nb');
    await eventually(async () =>
      expect((await adoptionOf(office.admin, id)).condition).toBe('intact'),
    );
  }
});

test('random ACLs and groups are foreseen through an adoption, a new rule and a release', async () => {
  let opened = 0;
  for (const [drawn, [later, ...rules]] of fc.sample(fc.noBias(anyCase), 5)) {
    const acls = drawn.map(
      ({ isInward, isAfterBalancing, band, action, service, remote }, index): OwnersAcl => ({
        direction: isInward ? 'to-lport' : 'from-lport',
        priority: band + index,
        match: `${isInward ? 'outport == @vms && ip4.src' : 'inport == "vm" && ip4.dst'} == ${remote} && ${service}`,
        // For a while after an adoption, our cut drops the replies that an allow above ours would get.
        action: band > 1000 ? 'drop' : action,
        isAfterBalancing: isAfterBalancing && !isInward,
      }),
    );
    await office.setAcls([TRACKING, ...acls]);
    const group = await office.groupOf(...rules);
    const label = JSON.stringify({ acls, rules, later });
    const adopted = await checkRoundTrip(
      office.request(group),
      () => check(() => addRule(group, later!), label),
      label,
    );
    opened += adopted.opens.length;
  }
  expect(opened).toBeGreaterThan(0);
});
