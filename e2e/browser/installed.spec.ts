import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

import type { Page } from '@playwright/test';

import { startLab } from '@/lib/lab';
import { packageRoot } from '@/lib/package-root';

import { importFile, sheet } from '../import/support';
import { spawnCli, startCli, temporaryFolder } from '../support/cli';
import { Client } from '../support/client';
import { portsReached } from '../support/packets';
import { startPostgres } from '../support/postgres';
import { expect, pageAt, signInWithPassword, test as base } from './fixtures';
import { addGuest } from './installation';
import { cardOf, panelOf, submitPanel } from './locators';
import { ruleEditor } from './policy-steps';

const { name, version } = JSON.parse(readFileSync(`${packageRoot()}/package.json`, 'utf8'));
const TARBALL = `${name}-${version}.tgz`;
const PORTS = [79, 80, 443, 499, 500, 600, 601];

/** `prefix` holds the tarball and its global installation, outside the checkout. */
const test = base.extend<object, { prefix: string }>({
  prefix: [
    async ({}, provide) => {
      const { dir, remove } = await temporaryFolder();
      const npm = (...args: string[]) => promisify(execFile)('npm', args, { cwd: dir });
      try {
        // Without scripts, since another build would pull the files from under the other tests.
        await npm('pack', '--ignore-scripts', packageRoot());
        const quickly = ['--prefer-offline', '--no-audit'];
        await npm('install', '--global', '--prefix', dir, ...quickly, `./${TARBALL}`);
        await provide(dir);
      } finally {
        await remove();
      }
    },
    { scope: 'worker', timeout: 300_000 },
  ],
  baseURL: ({}, provide) => provide(undefined),
});

test.slow();

const stops: (() => Promise<unknown>)[] = [];
test.afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

/** Makes the port group, and a rule with it in the group at `groupUrl`, through server actions. */
async function admitServices(page: Page, groupUrl: string) {
  await page.goto(new URL('/port-groups?panel=new', groupUrl).href);
  await panelOf(page).getByLabel('Name').fill('own-ports');
  await panelOf(page).getByLabel('Ports').fill('80, 443, 500-600');
  await submitPanel(page, 'Create port group');

  await page.goto(groupUrl);
  const editor = ruleEditor(page);
  await editor.open();
  await editor.choose('ports', 'own-ports');
  await editor.source.fill('10.10.0.0/24');
  await expect(editor.impact).toContainText('Opens TCP 80, 443, 500-600 from 10.10.0.0/24');
  await editor.save();
  await page.reload();
  await expect(page.getByRole('button', { name: 'Status: Enforced' }).first()).toBeVisible();
}

test('the package is small, and holds no test, key or path of this machine', async ({ prefix }) => {
  const root = path.join(prefix, 'lib/node_modules', name);
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter(
    (file) => !file.startsWith('node_modules') && statSync(path.join(root, file)).isFile(),
  );
  const holding = (pattern: RegExp) =>
    files.filter((file) => pattern.test(readFileSync(path.join(root, file), 'utf8')));

  expect(statSync(path.join(prefix, TARBALL)).size).toBeLessThan(4 * 2 ** 20);
  expect(files).toContain('.next/BUILD_ID');
  expect(files.filter((file) => /\.(test|spec)\.|\.(tsx?|map)$|\.env/.test(file))).toEqual([]);
  expect(holding(/(encryptionKey|previewMode\w+)\\?": ?\\?"[\w+/]{20}/)).toEqual([]);
  expect(holding(new RegExp(`"${packageRoot().replace(/\W/g, '\\$&')}["/]`))).toEqual([]);
  const { exited } = spawnCli(['--version'], {}, prefix);
  expect(await exited).toEqual({ code: 0, output: `${version}\n` });
});

test('an installed `serve` runs the main job, with its styles and fonts', async ({
  page,
  prefix,
}) => {
  const lab = await startLab();
  stops.push(() => lab.stop());
  const ovn = ['--ovn-nb', lab.northbound, '--ovn-sb', lab.southbound];
  const { url, stop } = await startCli(['serve', ...ovn], {}, prefix);
  stops.push(stop);

  const admin = await Client.signIn(url, 'admin', 'admin');
  const { id: network_id } = await admin.createNetwork('10.10.0.0/24');
  const web = await admin.create('security_group');
  const client = await addGuest(lab, admin, { network_id });
  const server = await addGuest(lab, admin, { network_id, security_groups: [web.id] });
  const reached = () => portsReached(client.guest, server.v4, PORTS);
  expect(await reached()).toEqual([]);

  const missing: string[] = [];
  page.on('response', (response) => response.status() >= 400 && missing.push(response.url()));
  await signInWithPassword(page, url, 'admin');
  await admitServices(page, `${url}/security-groups/${web.id}`);
  expect(await reached()).toEqual([80, 443, 500, 600]);

  await expect(page.locator('body')).toHaveCSS('font-family', /Geist/);
  const loadedFonts = () =>
    [...document.fonts].flatMap(({ family, status }) => (status === 'loaded' ? family : []));
  await expect.poll(() => page.evaluate(loadedFonts)).toContain('GeistSans');
  expect(missing).toEqual([]);
});

test('an installed `serve` on PostgreSQL has the thread for large imports', async ({ prefix }) => {
  const postgres = await startPostgres();
  stops.push(postgres.stop);
  const env = { DATABASE_URL: await postgres.createDatabase() };
  const { url, stop } = await startCli(['serve'], env, prefix);
  stops.push(stop);
  const rows = Array.from({ length: 2500 }, (_, at) => `web,ingress,tcp,${1 + 2 * at},10.0.0.0/8`);
  const { rules } = await importFile(
    await Client.signIn(url, 'admin', 'admin'),
    sheet(...rows),
    'fold=false',
  );
  expect(rules.create).toBe(2500);
});

test('an installed `demo` runs the main job', async ({ page, prefix }) => {
  const { url, stop } = await startCli(['demo'], {}, prefix);
  stops.push(stop);
  async function expectPacket(port: number, outcome: RegExp) {
    await page.goto(`${url}/explain?from=web-1&to=db-1&protocol=tcp&port=${port}`);
    // The button does nothing until the page's script has started.
    await expect(async () => {
      await page.getByRole('button', { name: 'Send a real packet' }).click();
      await expect(cardOf(page, 'Verdict')).toContainText(outcome, { timeout: 5000 });
    }).toPass({ timeout: 30_000 });
  }

  await page.goto(`${url}/sign-in`);
  await page.getByRole('button', { name: 'Storefront member' }).click();
  await page.waitForURL(pageAt('/'));
  await page.goto(`${url}/security-groups?q=database`);
  const link = page.getByRole('link', { name: 'database', exact: true });
  await admitServices(page, `${url}${await link.getAttribute('href')}`);
  await expectPacket(600, /It arrived/);
  await expectPacket(601, /No answer came back/);
});

test('without OVN, an installed `demo` says what to install', async ({ prefix }) => {
  symlinkSync(process.execPath, path.join(prefix, 'bin/node'));
  const demo = await startCli(['demo'], { PATH: path.join(prefix, 'bin') }, prefix);
  const { output } = await demo.stop();
  expect(output).toMatch(/Nothing is enforced\. .*missing.*Debian.*ovn-central.*ovn-host/);
});
