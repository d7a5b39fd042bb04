import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';

import type { Page } from '@playwright/test';

import { type RunningCli, startCli, temporaryFolder } from '../support/cli';
import { Client, PASSWORD } from '../support/client';
import { expect, expectAccessible, pageAt, test } from './fixtures';
import { confirm, openDialog, panelOf, submitPanel, uniqueName } from './locators';
import { ruleEditor } from './policy-steps';

const NO_ROLE = 'You have no role in this project';

let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let server: RunningCli;
let admin: Client;
/** One user, who is a member of both projects and at home in the first. */
let shop: Client;
let staging: Client;

// Playwright also asks for it before `beforeAll`, when there is no server yet.
test.use({ baseURL: ({}, provide) => provide(server?.url) });

test.beforeAll(async () => {
  folder = await temporaryFolder();
  server = await startCli(['serve', '--data', folder.dir]);
  admin = await Client.signIn(server.url, 'admin', 'admin');
});

test.afterAll(async () => {
  await server?.stop();
  await folder?.remove();
});

test.beforeEach(async () => {
  shop = await admin.addAccount('member', await addProject('shop'));
  const { projectId, projectName } = await addProject('staging');
  await admin.ok('PUT', rolePath(projectId, 'member'));
  staging = await Client.signIn(server.url, shop.account.userName, projectName);
});

async function addProject(stem: string) {
  const projectName = uniqueName(stem);
  const { project } = await admin.ok('POST', '/v3/projects', { project: { name: projectName } });
  return { projectId: project.id as string, projectName };
}

function rolePath(projectId: string, role: string) {
  return `/v3/projects/${projectId}/users/${shop.account.userId}/roles/${role}`;
}

const switcher = (page: Page) => page.getByRole('button', { name: /^Project / });
const namesIn = async (project: Client, kind: string) =>
  (await admin.list(kind, `project_id=${project.projectId}`)).map(({ name }) => name);

async function signInAt(page: Page, address: string, { account } = shop) {
  await page.goto(address);
  await page.getByLabel('User name').fill(account.userName);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
  await expect(page).not.toHaveURL(/\/sign-in/);
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible();
}

function expectIn(page: Page, { account }: Client) {
  return expect(switcher(page)).toContainText(account.projectName);
}

async function switchTo(page: Page, project: Client) {
  const choice = page.getByRole('menuitemradio', { name: project.account.projectName });
  await expect(async () => {
    if (!(await choice.isVisible())) await switcher(page).click();
    await expect(choice).toBeVisible({ timeout: 1000 });
  }).toPass();
  await choice.click();
  await expectIn(page, project);
}

/** Opens a second tab, and switches it to `staging`. */
async function switchInOtherTab(page: Page) {
  const other = await page.context().newPage();
  await other.goto('/security-groups');
  await switchTo(other, staging);
  return other;
}

function chooseFile(page: Page, group: string) {
  const buffer = Buffer.from(
    `group;direction;protocol;ports;remote\n${group};in;tcp;80;10.0.0.0/8`,
  );
  const file = { name: 'rules.csv', mimeType: 'text/csv', buffer };
  return page.locator('input[type=file]').setInputFiles(file);
}

async function draftRule(page: Page) {
  const editor = ruleEditor(page);
  await editor.ports.fill('8443');
  await editor.source.fill('10.0.0.0/8');
  await expect(editor.saveButton).toBeEnabled();
  return editor;
}

test('two tabs write in their own projects, through reloads and Back', async ({ page }) => {
  await signInAt(page, '/');
  const other = await switchInOtherTab(page);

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
    expect((await namesIn(project, 'security_group')).sort()).toEqual(['default', name]);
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

test('search, statuses, export and import stay in the project of their tab', async ({ page }) => {
  await shop.create('port_group', { name: 'ports-of-shop' });
  await staging.create('port_group', { name: 'ports-of-staging' });
  await signInAt(page, '/');
  await switchInOtherTab(page);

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
  expect(await namesIn(shop, 'security_group')).toContain('imported');
  expect(await namesIn(staging, 'security_group')).toEqual(['default']);
});

test('a lost role refuses the save and keeps the input, until it is given back', async ({
  page,
}) => {
  const group = await shop.create('security_group', { name: 'web' });
  const rules = () => admin.list('security_group_rule', `security_group_id=${group.id}`);
  const before = await rules();
  await signInAt(page, '/');
  await page.goto(`/security-groups/${group.id}`);
  await ruleEditor(page).open();
  const editor = await draftRule(page);

  await admin.ok('DELETE', rolePath(shop.projectId, 'member'));
  await editor.saveButton.click();
  await expect(editor.panel).toContainText(NO_ROLE);
  await expect(
    page.getByText(`no longer have a role in ${shop.account.projectName}`),
  ).toBeVisible();
  await expect(editor.ports).toHaveValue('8443');

  await admin.ok('PUT', rolePath(shop.projectId, 'reader'));
  await editor.saveButton.click();
  await expect(editor.panel).toContainText('Only members and operators');
  expect(await rules()).toEqual(before);

  await admin.ok('PUT', rolePath(shop.projectId, 'member'));
  await editor.save();
  expect(await rules()).toHaveLength(before.length + 1);
});

test('after a lost role, nothing is imported into the project that is left', async ({ page }) => {
  await signInAt(page, '/');
  await page.getByRole('link', { name: 'Import and export' }).click();
  await expect(page.getByText('Drop a file here')).toBeVisible();
  await admin.ok('DELETE', rolePath(shop.projectId, 'member'));
  await chooseFile(page, 'imported');
  await expect(page.getByRole('main')).toContainText(NO_ROLE);

  const unnamed = await page.request.post('/api/v1/import', {
    headers: { 'x-portcullis-panel': '1' },
    data: 'group;direction;protocol;ports;remote\nimported;in;tcp;80;10.0.0.0/8',
  });
  expect(unnamed.status()).toBe(400);
  expect(await namesIn(staging, 'security_group')).toEqual(['default']);
  await switchTo(page, staging);
  await expect(page.getByRole('main')).not.toContainText('no longer have a role');
});

test('a link without a project opens where its object can be seen', async ({ page }) => {
  const stranger = await admin.addAccount();
  const own = await staging.create('security_group', { name: 'own' });
  await staging.share('security_group', own.id, shop.projectId);
  const lent = await stranger.create('port_group', { name: 'lent' });
  await stranger.share('port_group', lent.id, staging.projectId);
  const hidden = await stranger.create('port_group', { name: 'hidden' });
  const port = await staging.create('port', { network_id: (await staging.createNetwork()).id });
  const deleted = await staging.create('address_group');
  await staging.delete('address_group', deleted.id);

  await signInAt(page, `/security-groups/${own.id}?tab=members`);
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

  await switchTo(page, staging);
  await page.goto('/');
  await expect(page).toHaveURL(`/projects/${staging.projectId}`);
});

test('signing in leads back to the page and its project, and never to another site', async ({
  page,
}) => {
  const address = `/projects/${staging.projectId}/networks?q=a`;
  await signInAt(page, address);
  await expect(page).toHaveURL(address);

  await page.context().clearCookies();
  await page.getByRole('link', { name: 'Findings', exact: true }).click();
  await expect(page).toHaveURL(/sign-in/);
  await signInAt(page, page.url());
  await expect(page).toHaveURL(`/projects/${staging.projectId}/findings`);

  for (const next of ['//elsewhere.test', '/.//elsewhere.test', '/\\elsewhere.test', 'http://[']) {
    const query = new URLSearchParams({ next });
    const reply = await page.request.get(`/sign-in?${query}`, { maxRedirects: 0 });
    expect(reply.headers().location, next).toBe('/');
  }
});

test('a project without a role looks like one that does not exist', async ({ page }) => {
  const stranger = await admin.addAccount();
  await signInAt(page, '/');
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

test('every link and form on the pages of the sidebar names the project', async ({ page }) => {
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
  const named = new RegExp(`^${server.url}/(projects/|api/v1/.*in_project=)${shop.projectId}`);
  for (const address of pages) {
    await page.goto(address);
    const targets = await targetsIn('a[href], form[action]');
    expect(targets.filter((target) => !named.test(target))).toEqual([]);
  }
});

test('an operator who deletes the project of their page goes on in another', async ({ page }) => {
  const operator = await admin.addAccount('admin');
  const { projectId } = await addProject('doomed');
  await signInAt(page, `/projects/${projectId}/admin/projects/${projectId}`, operator);
  await confirm(page, 'Delete', 'Delete project');
  await expect(page).toHaveURL(pageAt('/admin/projects'));
  await expectIn(page, operator);
});
