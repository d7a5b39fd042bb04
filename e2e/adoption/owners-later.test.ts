import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';

import { outcome, range } from '../support/client';
import { eventually } from '../support/hosts';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  POLICIES,
  policyBody,
} from '../support/operator-policies';
import { addRule, check, checkRoundTrip, drop, office, TRACKING, useOffice } from './foresight';
import { FAR, kindsOf, notesOf, type OwnersAcl, told, VM } from './office';
import { anyCase } from './random-acls';
import { acceptPath, adoptionOf, ADOPTIONS, RELEASE } from './support';

// Each preview is held against real connections, made before the change and after it.

useOffice();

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

test("an operator policy is foreseen above the owner's ACLs", async () => {
  const { admin, lab } = office;
  onTestFinished(() => deletePolicies(admin));
  await office.setAcls([
    drop('outport == "vm" && tcp.dst == 22', 2000),
    { priority: 2000, match: 'outport == "vm" && tcp.dst == 80', action: 'allow-related' },
  ]);
  await office.adopt(office.request(await office.groupOf(range(22), range(80))));
  const rules = [
    allow({ protocol: 'tcp', ...range(22) }),
    deny({ protocol: 'tcp', ...range(80), remote_ip_prefix: FAR }),
  ];
  const { opens, closes } = await check(async () => {
    const impact = await office.preview('POST', POLICIES, policyBody(rules));
    await addPolicy(admin, rules);
    await eventually(async () =>
      expect(await lab.nbctl('find', 'ACL', 'priority=29994')).not.toBe(''),
    );
    return impact;
  });
  expect({ opens, closes }).toEqual({ opens: ['in 22 near', 'in 22 far'], closes: ['in 80 far'] });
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
