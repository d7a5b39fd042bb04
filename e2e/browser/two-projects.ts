import type { Page } from '@playwright/test';

import { startCli, temporaryFolder } from '../support/cli';
import { Client, PASSWORD } from '../support/client';
import { addEmbeddedDatabase } from '../support/prepared';
import { test as base, expect } from './fixtures';
import { uniqueName } from './locators';
import { ruleEditor } from './policy-steps';

interface Fixtures {
  /** One user, who is a member of both projects and at home in the first. */
  shop: Client;
  staging: Client;
}

/** These tests change roles, so they share a server of their own and leave the demo alone. */
export const test = base.extend<Fixtures, { admin: Client }>({
  admin: [
    async ({}, provide) => {
      const folder = await temporaryFolder();
      const server = await startCli(['serve', '--data', await addEmbeddedDatabase(folder.dir)]);
      await provide(await Client.signIn(server.url, 'admin', 'admin'));
      await server.stop();
      await folder.remove();
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  baseURL: ({ admin }, provide) => provide(admin.url),
  shop: async ({ admin }, provide) =>
    provide(await admin.addAccount('member', await addProject(admin, 'shop'))),
  staging: [
    async ({ admin, shop }, provide) => {
      const { projectId, projectName } = await addProject(admin, 'staging');
      await admin.ok('PUT', rolePath({ ...shop.account, projectId }, 'member'));
      await provide(await Client.signIn(admin.url, shop.account.userName, projectName));
    },
    { auto: true },
  ],
});

export async function addProject(admin: Client, stem: string) {
  const projectName = uniqueName(stem);
  const { project } = await admin.ok('POST', '/v3/projects', { project: { name: projectName } });
  return { projectId: project.id as string, projectName };
}

export function rolePath({ projectId, userId }: Client['account'], role: string) {
  return `/v3/projects/${projectId}/users/${userId}/roles/${role}`;
}

export async function namesIn(admin: Client, { projectId }: Client, kind: string) {
  return (await admin.list(kind, `project_id=${projectId}`)).map(({ name }) => name);
}

const switcher = (page: Page) => page.getByRole('button', { name: /^Project / });

export async function signInAt(page: Page, address: string, { account }: Client) {
  await page.goto(address);
  await page.getByLabel('User name').fill(account.userName);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
  await expect(page).not.toHaveURL(/\/sign-in/);
  // An open side panel hides the page from a search by role.
  await expect(page.locator('h1')).toBeVisible();
}

export function expectIn(page: Page, { account }: Client) {
  return expect(switcher(page)).toContainText(account.projectName);
}

export async function switchTo(page: Page, project: Client) {
  const choice = page.getByRole('menuitemradio', { name: project.account.projectName });
  await expect(async () => {
    if (!(await choice.isVisible())) await switcher(page).click();
    await expect(choice).toBeVisible({ timeout: 1000 });
  }).toPass();
  await choice.click();
  await expectIn(page, project);
}

export async function switchInOtherTab(page: Page, project: Client) {
  const other = await page.context().newPage();
  await other.goto('/security-groups');
  await switchTo(other, project);
  return other;
}

export function chooseFile(page: Page, group: string) {
  const buffer = Buffer.from(
    `group;direction;protocol;ports;remote\n${group};in;tcp;80;10.0.0.0/8`,
  );
  const file = { name: 'rules.csv', mimeType: 'text/csv', buffer };
  return page.locator('input[type=file]').setInputFiles(file);
}

export async function draftRule(page: Page) {
  const editor = ruleEditor(page);
  await editor.ports.fill('8443');
  await editor.source.fill('10.0.0.0/8');
  await expect(editor.saveButton).toBeEnabled();
  return editor;
}
