import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

import { spawnCli } from '../support/cli';
import { portsReached } from '../support/packets';
import { expect, expectAccessible } from './fixtures';
import { test } from './installation';
import { cardOf, openDialog, panelOf, submitPanel } from './locators';

const TIERS = ['web', 'app', 'db'] as const;
const ADDRESSES = { visitor: '10.6.0.9', web: '10.6.0.11', app: '10.6.0.21', db: '10.6.0.31' };
const REQUESTS = [
  ['visitor', 'web', 443],
  ['web', 'app', 8080],
  ['app', 'db', 5432],
  ['app', 'db', 6379],
] as const;

test('running guests go from monitor mode to enforced rules, and no request of theirs fails', async ({
  page,
  installation: { url, lab, admin },
  signInWith,
}) => {
  test.setTimeout(240_000);
  await lab.nbctl('ls-add', 'shop');
  const plugged = Object.entries(ADDRESSES).map(async ([name, address], at) => {
    const mac = `52:54:00:06:00:0${at}`;
    await lab.nbctl(
      'lsp-add',
      'shop',
      `${name}-1`,
      '--',
      'lsp-set-addresses',
      `${name}-1`,
      `${mac} ${address}`,
    );
    const guest = await lab.addGuest({
      name,
      interfaceId: `${name}-1`,
      mac,
      addresses: [`${address}/24`],
    });
    await guest.listen({ tcp: [22, 443, 5432, 6379, 8080] });
    await guest.waitUntilUp();
    return [name, guest] as const;
  });
  const guests = Object.fromEntries(await Promise.all(plugged));

  const tokenFile = path.join(lab.dir, 'token');
  await writeFile(
    tokenFile,
    (await admin.ok('POST', '/api/v1/hosts', { name: lab.chassis })).token,
    { mode: 0o600 },
  );
  const agent = spawnCli(
    ['agent', '--state', path.join(lab.dir, 'agent'), '--url', url, '--token-file', tokenFile],
    { OVS_RUNDIR: lab.dir },
  );
  const member = await admin.addAccount();
  const groups: Record<string, string> = {};
  for (const name of TIERS) {
    const { id, security_group_rules } = await member.create('security_group', { name });
    for (const rule of security_group_rules) await member.delete('security_group_rule', rule.id);
    groups[name] = id;
  }

  const held = await guests.app.connect(ADDRESSES.db, 5432);
  const outcomes: string[] = [];
  let isRunning = true;
  const application = (async () => {
    for (let round = 0; isRunning && round < 1000; round++, await delay(200)) {
      for (const [from, to, port] of REQUESTS) {
        const verdict = await guests[from].knock({ protocol: 'tcp', address: ADDRESSES[to], port });
        outcomes.push(verdict === 'open' ? verdict : `${from} to ${to}:${port} ${verdict}`);
      }
    }
  })();

  try {
    await signInWith(admin);
    for (const tier of TIERS) {
      await page.goto('/adoption');
      await page.getByRole('checkbox', { name: `${tier}-1` }).click();
      await page.getByRole('link', { name: 'Adopt 1 selected' }).click();
      const panel = panelOf(page);
      await panel.getByLabel('Project').selectOption(member.account.projectName);
      await panel.getByRole('checkbox', { name: tier, exact: true }).check();
      await expect(panel.getByRole('radio', { name: 'Monitor' })).toBeChecked();
      await submitPanel(page, 'Adopt 1 port');
      await expect(
        page
          .getByRole('row')
          .filter({ hasText: `${tier}-1` })
          .getByRole('button', { name: 'Status: Monitoring' }),
      ).toBeVisible();
    }

    await signInWith(member);
    await page.getByRole('link', { name: 'Traffic' }).click();
    await expect(page.getByRole('list', { name: 'Who talks to whom' })).toContainText(
      /Would drop app to db: TCP (5432, TCP 6379|6379, TCP 5432)/,
    );
    await expect(page.getByRole('table', { name: 'Connections' }).locator('tbody tr')).toHaveCount(
      7,
    );
    await expectAccessible(page);

    await page.goto(`/security-groups/${groups.db}?tab=proposal`);
    const early = await openDialog(page, 'Enforce…');
    await expect(early).toContainText('This breaks traffic that is in use: app-1 to db-1');
    await early.getByRole('button', { name: 'Enforce', exact: true }).click();
    await expect(early).toContainText('Confirm this before you go on.');
    await early.getByRole('button', { name: 'Cancel' }).click();
    await expect(cardOf(page, 'Proposed rules')).toContainText(
      'Allow TCP on port group db-tcp-ingress (5432, 6379) from group app',
    );
    await expect(cardOf(page, 'Proposed rules')).toContainText('No other peer or port is opened.');
    await expectAccessible(page);

    for (const tier of TIERS) {
      await page.goto(`/security-groups/${groups[tier]}?tab=proposal`);
      await (
        await openDialog(page, 'Apply…')
      )
        .getByRole('button', { name: 'Apply proposal' })
        .click();
      await expect(cardOf(page, 'Proposed rules')).toContainText('No rule is missing');
      const dialog = await openDialog(page, 'Enforce…');
      await expect(dialog).toContainText('It breaks no recorded connection.');
      await dialog.getByRole('button', { name: 'Enforce', exact: true }).click();
      await expect(page.getByRole('button', { name: 'Status: Enforced' })).toBeVisible();
    }
    const soFar = outcomes.length;
    await expect.poll(() => outcomes.length).toBeGreaterThan(soFar + 3 * REQUESTS.length);
    expect(new Set(outcomes)).toEqual(new Set(['open']));
    expect(await held.echoes()).toBe(true);
    expect(await portsReached(guests.app, ADDRESSES.db, [22, 5432])).toEqual([5432]);
    expect(await portsReached(guests.visitor, ADDRESSES.db, [5432])).toEqual([]);

    await page.goto(`/security-groups/${groups.db}`);
    await expect(cardOf(page, 'Rules')).toContainText(/\d+ connections\s*All by this rule alone/);
    await expect(
      cardOf(page, 'Ingress coverage').getByRole('button', { name: /^TCP 5432.*used$/ }),
    ).toBeVisible();

    await page.goto('/traffic?verdict=dropped&port=5432');
    await page
      .getByRole('row')
      .filter({ hasText: ADDRESSES.visitor })
      .getByRole('link', { name: 'Explain' })
      .click();
    await page.getByRole('link', { name: 'Add to db' }).click();
    await expect(panelOf(page)).toContainText(
      `Lets through ${ADDRESSES.visitor} to db-1 on TCP 5432`,
    );
  } finally {
    isRunning = false;
    await application;
    agent.child.kill();
    await agent.exited;
  }
});
