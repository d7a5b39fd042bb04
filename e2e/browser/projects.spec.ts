import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';

import { expect, expectAccessible, pageAt } from './fixtures';
import { confirm, openDialog, panelOf, submitPanel } from './locators';
import { ruleEditor } from './policy-steps';
import {
  addProject,
  chooseFile,
  draftRule,
  expectIn,
  namesIn,
  signInAt,
  switchInOtherTab,
  switchTo,
  test,
} from './two-projects';

test('two tabs write in their own projects, through reloads and Back', async ({
  page,
  admin,
  shop,
  staging,
}) => {
  await signInAt(page, '/', shop);
  const other = await switchInOtherTab(page, staging);

  for (const [tab, name] of [
    [page, 'for-shop'],
    [other, 'for-staging'],
  ] as const) {
    await tab.getByRole('link', { name: 'Security groups', exact: true }).click();
    await tab.getByRole('link', { name: 'New security group' }).click();
    await panelOf(tab).getByLabel('Name').fill(name);
    await submitPanel(tab, 'Create security group');
    await ruleEditor(tab).open();
    await (await draftRule(tab)).save();
    await tab.reload();
  }
  for (const [tab, project, name] of [
    [page, shop, 'for-shop'],
    [other, staging, 'for-staging'],
  ] as const) {
    expect((await namesIn(admin, project, 'security_group')).sort()).toEqual(['default', name]);
    expect(await project.list('security_group_rule', 'port_range_min=8443')).toHaveLength(1);
    await expectIn(tab, project);
    await expect(tab).toHaveTitle(`${name} · ${project.account.projectName} · Portcullis`);
  }

  await switchTo(page, staging);
  await expect(page).toHaveURL(`/projects/${staging.projectId}/security-groups`);
  await expect(page.getByRole('link', { name: 'for-staging' })).toBeVisible();
  await page.goBack();
  await expectIn(page, shop);
  await expect(page.getByRole('heading', { level: 1, name: 'for-shop' })).toBeVisible();
  await page.getByRole('link', { name: 'Port groups', exact: true }).click();
  await expect(page).toHaveURL(`/projects/${shop.projectId}/port-groups`);
});

test('search, statuses, export and import stay in the project of their tab', async ({
  page,
  admin,
  shop,
  staging,
}) => {
  await shop.create('port_group', { name: 'ports-of-shop' });
  await staging.create('port_group', { name: 'ports-of-staging' });
  await signInAt(page, '/', shop);
  await switchInOtherTab(page, staging);

  const palette = await openDialog(page, 'Search');
  await palette.getByRole('combobox').fill('ports-of');
  await expect(palette.getByRole('option')).toHaveText([/ports-of-shop/]);
  const statuses = page.waitForResponse(/api\/v1\/status\?subject=port_group/);
  await palette.getByRole('option').click();
  expect(Object.keys((await (await statuses).json()).statuses)).toHaveLength(1);

  await page.getByRole('link', { name: 'Import and export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Manifests (YAML)' }).click();
  const exported = await readFile(await (await download).path(), 'utf8');
  expect(exported.match(/ports-of-\w+/g)).toEqual(['ports-of-shop']);

  await chooseFile(page, 'imported');
  await page.getByRole('button', { name: /^Import / }).click();
  await expect(page.getByRole('heading', { level: 1, name: 'imported' })).toBeVisible();
  expect(await namesIn(admin, shop, 'security_group')).toContain('imported');
  expect(await namesIn(admin, staging, 'security_group')).toEqual(['default']);
});

test('a link without a project opens where its object can be seen', async ({
  page,
  admin,
  shop,
  staging,
}) => {
  const stranger = await admin.addAccount();
  const own = await staging.create('security_group', { name: 'own' });
  await staging.share('security_group', own.id, shop.projectId);
  const lent = await stranger.create('port_group', { name: 'lent' });
  await stranger.share('port_group', lent.id, staging.projectId);
  const hidden = await stranger.create('port_group', { name: 'hidden' });
  const port = await staging.create('port', { network_id: (await staging.createNetwork()).id });
  const deleted = await staging.create('address_group');
  await staging.delete('address_group', deleted.id);

  await signInAt(page, `/security-groups/${own.id}?tab=members`, shop);
  await expect(page).toHaveURL(
    `/projects/${staging.projectId}/security-groups/${own.id}?tab=members`,
  );
  for (const [link, project, status] of [
    [`/security-groups/${own.id}#ingress-rules`, staging, 200],
    [`/port-groups/${lent.id}`, staging, 200],
    [`/interfaces/${port.id}`, staging, 200],
    [`/explain?to=${port.id}`, staging, 200],
    [`/activity?object=${deleted.id}`, staging, 200],
    ['/port-groups?q=a%26b', shop, 200],
    [`/port-groups/${hidden.id}`, shop, 404],
    [`/port-groups/${randomUUID()}`, shop, 404],
  ] as const) {
    expect((await page.goto(link))?.status(), link).toBe(status);
    await expect(page).toHaveURL(`/projects/${project.projectId}${link}`);
  }

  // A link from someone in another project leads on only to an object that can be seen.
  const theirs = `/projects/${stranger.projectId}/port-groups`;
  await page.goto(`${theirs}/${lent.id}?q=80`);
  await expect(page).toHaveURL(`/projects/${staging.projectId}/port-groups/${lent.id}?q=80`);
  for (const link of [`${theirs}/${hidden.id}`, `${theirs}?panel=new&item=${lent.id}`]) {
    expect((await page.goto(link))?.status(), link).toBe(404);
    await expect(page).toHaveURL(link);
  }

  await page.goto('/');
  await switchTo(page, staging);
  await page.goto('/');
  await expect(page).toHaveURL(`/projects/${staging.projectId}`);
});

test('signing in leads back to the page and its project, and never to another site', async ({
  page,
  shop,
  staging,
}) => {
  const address = `/projects/${staging.projectId}/networks?q=a`;
  await signInAt(page, address, shop);
  await expect(page).toHaveURL(address);

  await page.context().clearCookies();
  await page.getByRole('link', { name: 'Findings', exact: true }).click();
  await expect(page).toHaveURL(/sign-in/);
  await signInAt(page, page.url(), shop);
  await expect(page).toHaveURL(`/projects/${staging.projectId}/findings`);

  for (const next of ['//elsewhere.test', '/.//elsewhere.test', '/\\elsewhere.test', 'http://[']) {
    const query = new URLSearchParams({ next });
    const reply = await page.request.get(`/sign-in?${query}`, { maxRedirects: 0 });
    expect(reply.headers().location, next).toBe('/');
  }
});

test('a project without a role looks like one that does not exist', async ({
  page,
  admin,
  shop,
}) => {
  const stranger = await admin.addAccount();
  await signInAt(page, '/', shop);
  const seen = new Set<string>();
  for (const id of [stranger.projectId, randomUUID(), 'shop', '%00']) {
    const reply = await page.goto(`/projects/${id}/security-groups`);
    expect(reply?.status(), id).toBe(404);
    expect(await reply?.text()).not.toContain(stranger.account.projectName);
    await expect(page.getByRole('heading', { name: 'Not found' })).toBeVisible();
    const call = await page.request.get(`/api/v1/export?in_project=${id.replace('%00', '')}`);
    expect(call.status()).toBe(403);
    seen.add(
      [await page.title(), await page.locator('body').innerText(), await call.text()].join(),
    );
  }
  expect([...seen]).toHaveLength(1);
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Go to your project' }).click();
  await expectIn(page, shop);
});

test('every link and form on the pages of the sidebar names the project', async ({
  page,
  admin,
  shop,
}) => {
  const operator = await admin.addAccount('admin');
  await signInAt(page, `/projects/${shop.projectId}`, operator);
  const targetsIn = (selector: string) =>
    page
      .locator(selector)
      .evaluateAll((all) =>
        all.map((each) => (each as HTMLAnchorElement).href ?? (each as HTMLFormElement).action),
      );
  const pages = await targetsIn('nav[aria-label=Main] a');
  expect(pages.length).toBeGreaterThan(15);
  const named = new RegExp(`^${admin.url}/(projects/|api/v1/.*in_project=)${shop.projectId}`);
  for (const address of pages) {
    await page.goto(address);
    const targets = await targetsIn('a[href], form[action]');
    expect(targets.filter((target) => !named.test(target))).toEqual([]);
  }
});

test("an operator who opens another project's object is taken to that project", async ({
  page,
  admin,
  shop,
  staging,
}) => {
  const operator = await admin.addAccount('admin');
  const group = await staging.create('security_group', { name: 'of-staging' });
  const port = await staging.create('port', { network_id: (await staging.createNetwork()).id });
  const lent = await staging.create('port_group', { name: 'lent' });
  await staging.share('port_group', lent.id, shop.projectId);
  await signInAt(page, `/projects/${shop.projectId}`, operator);
  for (const [link, project] of [
    [`/security-groups/${group.id}?tab=members`, staging],
    [`/interfaces/${port.id}`, staging],
    [`/port-groups/${lent.id}`, shop],
    [`/admin/projects/${staging.projectId}`, shop],
  ] as const) {
    await page.goto(`/projects/${shop.projectId}${link}`);
    await expect(page).toHaveURL(`/projects/${project.projectId}${link}`);
    await expectIn(page, project);
  }
});

test('an operator who deletes the project of their page goes on in another', async ({
  page,
  admin,
}) => {
  const operator = await admin.addAccount('admin');
  const { projectId } = await addProject(admin, 'doomed');
  await signInAt(page, `/projects/${projectId}/admin/projects/${projectId}`, operator);
  await confirm(page, 'Delete', 'Delete project');
  await expect(page).toHaveURL(pageAt('/admin/projects'));
  await expectIn(page, operator);
});
