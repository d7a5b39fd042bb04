import type { Page } from '@playwright/test';
import pg from 'pg';

import { type RunningCli, startCli } from '../support/cli';
import { Client, PASSWORD } from '../support/client';
import { type Postgres, startPostgres } from '../support/postgres';
import { expect, expectAccessible, pageAt, test } from './fixtures';
import { startOidcProvider } from '../support/oidc-provider';

// These need `portcullis serve` with OIDC, not the demo that the other tests share.
let postgres: Postgres;
let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let server: RunningCli;
let admin: Client;
let databaseUrl: string;

// Playwright also asks for it before `beforeAll`, when there is no server yet.
test.use({ baseURL: ({}, provide) => provide(server?.url) });

const environment = () => ({
  DATABASE_URL: databaseUrl,
  PORTCULLIS_OIDC_ISSUER: provider.issuer,
  PORTCULLIS_OIDC_CLIENT_ID: provider.client.client_id,
  PORTCULLIS_OIDC_CLIENT_SECRET: provider.client.client_secret,
  PORTCULLIS_OIDC_MAP: 'web=shop:member;audit=shop:reader',
  PORTCULLIS_OIDC_ADMIN_GROUP: 'ops',
});

test.beforeAll(async () => {
  [postgres, provider] = await Promise.all([startPostgres(), startOidcProvider()]);
  databaseUrl = await postgres.createMigratedDatabase();
  server = await startCli(['serve'], environment());
  provider.register(`${server.url}/api/auth/callback/oidc`);
  admin = await Client.signIn(server.url, 'admin', 'admin');
});

test.afterAll(async () => {
  await server?.stop();
  await Promise.all([postgres?.stop(), provider?.stop()]);
});

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const refusal = (page: Page) => page.getByRole('main').getByRole('alert');

async function submitPassword(page: Page, name: string, password = PASSWORD) {
  await page.goto(`${server.url}/sign-in`);
  await page.getByLabel('User name').fill(name);
  await page.getByLabel('Password').fill(password);
  await button(page, 'Sign in').click();
}

async function signIn(page: Page, name: string) {
  await submitPassword(page, name);
  await page.waitForURL(pageAt('/'));
}

async function signInAtProvider(page: Page, subject: string, name: string, groups?: string[]) {
  provider.people.set(subject, { preferred_username: name, groups });
  await page.context().clearCookies();
  await page.goto(`${server.url}/sign-in`);
  await button(page, 'Continue with single sign-on').click();
  await page.getByLabel('Subject').fill(subject);
  await button(page, 'Log in').click();
  await page.waitForURL(`${server.url}/**`);
}

async function expectStanding(page: Page, standing: string | RegExp) {
  await page.goto(`${server.url}/account`);
  await expect(page.getByRole('main').getByText(/^Signed in as/)).toContainText(standing);
}

async function expectSignedOut(page: Page) {
  await page.goto(`${server.url}/account`);
  await expect(page).toHaveURL(/\/sign-in/);
}

test("an operator's changes apply to a signed-in user's next request", async ({
  page,
  browser,
}) => {
  await signIn(page, 'admin');
  await page.goto(`${server.url}/admin/projects?panel=new`);
  await page.getByLabel('Name', { exact: true }).fill('billing');
  await button(page, 'Create project').click();
  await page.getByRole('link', { name: 'Edit quota' }).click();
  await page.getByLabel('Port groups', { exact: true }).fill('7');
  await button(page, 'Save').click();
  await expect(page.getByRole('region', { name: 'Quota' })).toContainText('Port groups 0 of 7');
  await expectAccessible(page);

  await page.goto(`${server.url}/admin/users?panel=new`);
  const panel = page.getByRole('dialog');
  await panel.getByLabel('Name').fill('clerk');
  await panel.getByLabel('Password').fill(PASSWORD);
  await panel.getByLabel('Project').selectOption('billing');
  await button(page, 'Create user').click();
  await page.getByRole('link', { name: 'Grant role' }).click();
  await panel.getByLabel('Project').selectOption('billing');
  await panel.getByRole('radio', { name: 'reader' }).click();
  await button(page, 'Grant role').click();

  const clerk = await browser.newPage();
  await signIn(clerk, 'clerk');
  await expectStanding(clerk, 'a member in billing');
  await clerk.goto(`${server.url}/admin/users`);
  await expect(clerk.getByRole('heading', { level: 1 })).not.toHaveText('Admin');

  await button(page, 'Remove member in billing from clerk').click();
  await button(page, 'Remove role').click();
  await expect(page.getByText('Role removed')).toBeVisible();
  await expectStanding(clerk, 'a reader in billing');

  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await page.getByRole('switch', { name: 'Enabled' }).click();
  await button(page, 'Save').click();
  await expect(page.getByText('User saved')).toBeVisible();
  await expectSignedOut(clerk);
  await clerk.close();
});

test('a user makes a credential, and ends their other sessions', async ({ page, browser }) => {
  const { userName } = (await admin.addAccount()).account;
  await signIn(page, userName);
  await page.goto(`${server.url}/account?panel=credential`);
  await page.getByLabel('Name', { exact: true }).fill('robot');
  await button(page, 'Create credential').click();
  const yaml = await page.getByText('auth_type: v3applicationcredential').innerText();
  const [url, id, secret] = [...yaml.matchAll(/"(.+)"/g)].map(([, value]) => value);
  const identity = { methods: ['application_credential'], application_credential: { id, secret } };
  const issued = await page.request.post(`${url}/auth/tokens`, { data: { auth: { identity } } });
  expect(issued.status()).toBe(201);

  const elsewhere = await browser.newPage();
  await signIn(elsewhere, userName);
  await page.goto(`${server.url}/account`);
  await expectAccessible(page);
  await button(page, 'Revoke').click();
  await button(page, 'Revoke session').click();
  await expect(page.getByText('Session revoked')).toBeVisible();
  await expectSignedOut(elsewhere);

  await signIn(elsewhere, userName);
  await page.getByRole('link', { name: 'Change password' }).click();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.getByLabel('New password').fill('another password');
  await page.getByLabel('Repeat it').fill('another password');
  await button(page, 'Change password').click();
  await expect(page.getByText('Password changed')).toBeVisible();
  await expectSignedOut(elsewhere);
  await expectStanding(page, userName);
  await elsewhere.close();
});

test('signing out ends the session on the server, not only in the browser', async ({
  page,
  context,
}) => {
  const { userName } = (await admin.addAccount()).account;
  await signIn(page, userName);
  const cookies = await context.cookies();
  const session = await page.request.get(`${server.url}/api/auth/session`);
  expect(Object.keys(await session.json())).toEqual(['expires']);

  await page.getByRole('button', { name: 'Signed in as' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page).toHaveURL(/\/sign-in/);
  await context.addCookies(cookies);
  await expectSignedOut(page);
});

test('failures in the browser and the API count towards one limit', async ({ page }) => {
  const { userName, projectName } = (await admin.addAccount()).account;
  await submitPassword(page, userName, 'wrong');
  await expect(refusal(page)).toHaveText('The user name or the password is wrong.');
  await expectAccessible(page);
  await Promise.allSettled(
    Array.from({ length: 9 }, () => Client.signIn(server.url, userName, projectName, 'wrong')),
  );
  await submitPassword(page, userName);
  await expect(refusal(page)).toContainText('Too many failed sign-ins');
});

test("the demo's sign-in is refused outside the demo", async ({ page }) => {
  const { csrfToken } = await (await page.request.get(`${server.url}/api/auth/csrf`)).json();
  const form = { csrfToken, name: 'admin' };
  const reply = await page.request.post(`${server.url}/api/auth/callback/demo`, { form });
  expect(reply.url()).toContain('code=Unauthorized');
  await expectSignedOut(page);
});

test('OIDC maps groups to roles at each sign-in, and never takes over a local name', async ({
  page,
  context,
}) => {
  await admin.ok('POST', '/v3/projects', { project: { name: 'shop' } });
  const signInWith = (groups?: string[]) => signInAtProvider(page, 'subject-1', 'admin', groups);

  await signInWith(['web', 'admin']);
  await expectStanding(page, /admin-\w{8}, a member in shop/);
  await signInWith(['ops']);
  await expectStanding(page, /admin-\w{8}, an operator/);
  await signInWith(['audit']);
  await expectStanding(page, 'a reader in shop');

  const earlier = await context.cookies();
  await signInWith(undefined);
  await expect(refusal(page)).toContainText('did not say which groups');
  await context.addCookies(earlier);
  await expectStanding(page, 'a reader in shop');

  await signInWith([]);
  await expect(refusal(page)).toContainText('no access to any project');
  await context.addCookies(earlier);
  await expectSignedOut(page);
});

test("a browser's sign-in leaves a refresh token, by which any server learns of a leaver", async ({
  page,
}) => {
  await signInAtProvider(page, 'subject-2', 'leaver', ['ops']);
  await expectStanding(page, 'leaver, an operator');
  provider.people.delete('subject-2');
  const database = new pg.Client(databaseUrl);
  await database.connect();
  await database
    .query(`UPDATE oidc_identities SET next_check_at = next_check_at - interval '1 hour'`)
    .finally(() => database.end());
  // A server looks once a minute, and when it starts.
  const second = await startCli(['serve'], environment());
  await expect(() => expectSignedOut(page))
    .toPass()
    .finally(() => second.stop());

  const [{ id }] = (await admin.ok('GET', '/v3/users?name=leaver')).users;
  await signIn(page, 'admin');
  await page.goto(`${server.url}/admin/users/${id}`);
  await expect(page.getByText('The provider no longer vouches for this user')).toBeVisible();
});
