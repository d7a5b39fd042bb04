import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';

import type { Page } from '@playwright/test';

import { listen } from '@/lib/server/http';

import { type RunningCli, startCli } from '../support/cli';
import { Client, PASSWORD } from '../support/client';
import { type Postgres, startPostgres } from '../support/postgres';
import { expect, pageAt, signInWithPassword, test } from './fixtures';
import { panelOf, submitPanel } from './locators';
import { startOidcProvider } from '../support/oidc-provider';
import { PROXY_ADDRESS, startTlsProxy } from './tls-proxy';

let postgres: Postgres;
let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let proxy: Awaited<ReturnType<typeof startTlsProxy>>;
let server: RunningCli;
let admin: Client;
let url: string;
let directUrl: string;

test.use({ baseURL: ({}, provide) => provide(url), ignoreHTTPSErrors: true });

test.beforeAll(async () => {
  [postgres, provider] = await Promise.all([startPostgres(), startOidcProvider()]);
  const free = { host: '127.0.0.1', port: 0 };
  const [front, back] = await Promise.all([listen(free), listen(free)]);
  await Promise.all([front.close(), back.close()]);
  url = `https://127.0.0.1:${front.port}`;
  directUrl = back.url;
  const flags = ['--public-url', url, '--trusted-proxies', PROXY_ADDRESS, '--log-level', 'debug'];
  flags.push('--port', String(back.port), '--max-failed-sign-ins', '1');
  server = await startCli(['serve', ...flags], {
    DATABASE_URL: await postgres.createMigratedDatabase(),
    PORTCULLIS_OIDC_ISSUER: provider.issuer,
    PORTCULLIS_OIDC_CLIENT_ID: provider.client.client_id,
    PORTCULLIS_OIDC_CLIENT_SECRET: provider.client.client_secret,
    PORTCULLIS_OIDC_ADMIN_GROUP: 'ops',
  });
  provider.register(`${url}/api/auth/callback/oidc`);
  proxy = await startTlsProxy(front.port, back.port);
  admin = await Client.signIn(directUrl, 'admin', 'admin');
});

test.afterAll(async () => {
  await Promise.all([proxy?.stop(), server?.stop()]);
  await Promise.all([postgres?.stop(), provider?.stop()]);
});

test('sign-in, an action and live updates work through the proxy, with secure cookies', async ({
  page,
  context,
}) => {
  await signInWithPassword(page, url, 'admin');
  const cookies = await context.cookies();
  expect(cookies.map(({ name }) => name)).toContainEqual(expect.stringMatching(/\.session$/));
  for (const cookie of cookies) {
    const name = expect.stringMatching(/^__Host-/);
    expect(cookie).toMatchObject({ name, secure: true, httpOnly: true, sameSite: 'Lax' });
  }

  await page.goto(`${url}/port-groups?panel=new`);
  await panelOf(page).getByLabel('Name').fill('through-the-proxy');
  await submitPanel(page, 'Create port group');
  expect(await admin.list('port_group')).toMatchObject([{ name: 'through-the-proxy' }]);

  await page.goto(`${url}/activity`);
  // The stream's first event refreshes the page once, so only the second change proves it live.
  for (const name of ['made-elsewhere', 'made-later']) {
    await admin.create('port_group', { name });
    await expect(page.getByRole('main')).toContainText(name);
  }
  expect((await page.request.get(`${url}/metrics`)).status()).toBe(403);
});

test('a page runs no script without the nonce of its own reply', async ({ page, violations }) => {
  const headersOf = async (path: string) => (await page.goto(url + path))!.headers();
  const [first, second] = [await headersOf('/no-such-page'), await headersOf('/sign-in')];
  expect(second).toMatchObject({
    'content-security-policy': expect.stringMatching(/script-src 'nonce-\S+' 'strict-dynamic';/),
    'strict-transport-security': 'max-age=31536000',
    'referrer-policy': 'same-origin',
  });
  expect(second['content-security-policy']).toContain("frame-ancestors 'none'");
  expect(second['content-security-policy']).not.toBe(first['content-security-policy']);
  expect(violations).toEqual([]);

  await page.evaluate(() => {
    document.body.insertAdjacentHTML('beforeend', '<b id="stray" onclick="window.ran = 1">x</b>');
    document.getElementById('stray')!.click();
  });
  await expect.poll(() => violations).toEqual([expect.stringContaining('script-src')]);
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  violations.length = 0;
});

async function signInWithOidc(page: Page) {
  provider.people.set('subject', { preferred_username: 'operator', groups: ['ops'] });
  await page.goto(`${url}/sign-in`);
  await page.getByRole('button', { name: 'Continue with single sign-on' }).click();
  await page.getByLabel('Subject').fill('subject');
  const callback = page.waitForRequest(/\/api\/auth\/callback\/oidc\?/);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.waitForURL(pageAt('/'));
  return new URL((await callback).url()).searchParams;
}

for (const javaScriptEnabled of [true, false]) {
  test.describe(javaScriptEnabled ? 'with scripts' : 'as a plain form', () => {
    test.use({ javaScriptEnabled });

    test('OIDC signs in, and its code stays out of the log', async ({ page }) => {
      const query = await signInWithOidc(page);
      expect(server.output()).toContain('/api/auth/[...nextauth]');
      for (const name of ['code', 'state']) expect(server.output()).not.toContain(query.get(name));
    });
  });
}

test('failed sign-ins count by the address that the proxy saw, whatever a client claims', async () => {
  const { userName: name } = (await admin.addAccount()).account;
  async function signIn(at: string, localAddress: string, password: string, claimed: string) {
    const headers = { 'x-forwarded-for': claimed };
    const options = { method: 'POST', localAddress, headers, rejectUnauthorized: false };
    const user = { name, password, domain: { name: 'Default' } };
    const request = (at === url ? httpsRequest : httpRequest)(`${at}/v3/auth/tokens`, options);
    request.end(
      JSON.stringify({ auth: { identity: { methods: ['password'], password: { user } } } }),
    );
    const [response] = await once(request, 'response');
    return response.resume().statusCode;
  }

  expect(await signIn(url, '127.0.0.5', 'wrong', '127.0.0.6')).toBe(401);
  expect(await signIn(url, '127.0.0.5', PASSWORD, '127.0.0.7')).toBe(429);
  expect(await signIn(directUrl, '127.0.0.5', PASSWORD, '127.0.0.7')).toBe(429);
  expect(await signIn(url, '127.0.0.6', PASSWORD, '127.0.0.5')).toBe(201);
});
