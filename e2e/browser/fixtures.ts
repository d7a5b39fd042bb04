import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';

import { PROJECT_PARAM } from '@/lib/auth/project-url';

import { startCli, temporaryFolder } from '../support/cli';
import { PASSWORD } from '../support/client';
import { addEmbeddedDatabase } from '../support/prepared';

export { expect };

export type SampleRole = 'Storefront member' | 'Payments member' | 'Storefront reader' | 'Operator';

interface Fixtures {
  signInAs(role: SampleRole): Promise<void>;
  /** What the content security policy has refused, in any tab. A test must leave it empty. */
  violations: string[];
}

/** Every test shares one demo, with its lab. DEMO_URL names one that is already running. */
export const test = base.extend<Fixtures, { demoUrl: string }>({
  demoUrl: [
    async ({}, provide) => {
      if (process.env.DEMO_URL) return provide(process.env.DEMO_URL);
      const folder = await temporaryFolder();
      await addEmbeddedDatabase(`${folder.dir}/demo`);
      const demo = await startCli(['demo', '--data', folder.dir]);
      await provide(demo.url);
      await demo.stop();
      await folder.remove();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  baseURL: ({ demoUrl }, provide) => provide(demoUrl),

  violations: [
    async ({ context }, provide) => {
      const violations: string[] = [];
      await context.exposeFunction('reportViolation', (what: string) => violations.push(what));
      // Unlike the console, the event also tells of an eval that the script went on to catch.
      await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
          reportViolation([event.violatedDirective, event.blockedURI, event.documentURI].join(' ')))`);
      await provide(violations);
      expect(violations, 'violations of the content security policy').toEqual([]);
    },
    { auto: true },
  ],

  async page({ page }, provide) {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => {
      const { protocol, hostname, pathname, searchParams } = new URL(request.url());
      if (protocol.startsWith('http') && hostname !== '127.0.0.1') faults.push(request.url());
      if (pathname.startsWith('/api/v1/') && !searchParams.has(PROJECT_PARAM))
        faults.push(request.url());
    });
    await provide(page);
    expect(
      faults,
      'uncaught errors, requests to other hosts, and calls that name no project',
    ).toEqual([]);
  },

  signInAs: ({ page }, provide) =>
    provide(async (role) => {
      await page.context().clearCookies();
      await page.goto('/sign-in');
      await page.getByRole('button', { name: role }).click();
      await page.waitForURL(pageAt('/'));
    }),
});

/** Matches the address of a page, in whichever project. */
export function pageAt(path: string) {
  return new RegExp(`/projects/[\\da-f-]{36}${path === '/' ? '' : path}$`);
}

export async function signInWithPassword(
  page: Page,
  url: string,
  name: string,
  password = PASSWORD,
) {
  await page.goto(`${url}/sign-in`);
  await page.getByLabel('User name').fill(name);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
  await page.waitForURL(pageAt('/'));
}

/** Fails on anything that axe calls serious or critical, in either theme. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await expect(page.locator('html')).toHaveCSS('color-scheme', colorScheme);
    // The pages have no frames, so axe needs no second tab to gather its results.
    const { violations } = await new AxeBuilder({ page })
      .options({ resultTypes: ['violations'] })
      .setLegacyMode()
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => ({ id, nodes: nodes.map((node) => node.html) }));
    expect(serious, `in the ${colorScheme} theme`).toEqual([]);
  }
}
