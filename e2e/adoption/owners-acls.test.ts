import { expect, test } from 'vitest';

import { outcome, range } from '../support/client';
import {
  allowAll,
  checkRoundTrip,
  drop,
  office,
  OUT,
  TRACKING,
  useOffice,
  without,
} from './foresight';
import { kindsOf, notesOf, type OwnersAcl, told, VM } from './office';
import { ADOPTIONS } from './support';

// Each preview is held against real connections, made before the change and after it.

useOffice();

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
