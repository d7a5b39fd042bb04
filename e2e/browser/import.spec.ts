import { readFile } from 'node:fs/promises';

import type { Page } from '@playwright/test';

import { expect, expectAccessible, test } from './fixtures';
import { cardOf, panelOf, uniqueName } from './locators';

const HEADINGS = 'group;direction;protocol;ports;remote';

function choose(page: Page, ...lines: string[]) {
  const file = { name: 'rules.csv', mimeType: 'text/csv', buffer: Buffer.from(lines.join('\r\n')) };
  return page.locator('input[type=file]').setInputFiles(file);
}

async function download(page: Page, name: string) {
  const started = page.waitForEvent('download');
  await page.getByRole('link', { name }).click();
  return readFile(await (await started).path(), 'utf8');
}

test('a dropped file is previewed, folded and imported, and ends on the map', async ({
  page,
  signInAs,
}) => {
  await signInAs('Payments member');
  await page.getByRole('link', { name: 'Import and export' }).click();
  expect(await download(page, 'Download the template')).toContain('group,direction,protocol');

  const name = uniqueName('imported');
  const text = [
    HEADINGS,
    `${name};in;tcp;80, 443, 8000–8080;192.0.2.0/24`,
    `${name};in;tcp;10-Jan;any`,
  ].join('\n');
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([content], 'rules.csv'));
    return transfer;
  }, text);
  await page.getByText('Drop a file here').dispatchEvent('drop', { dataTransfer });
  await expect(cardOf(page, 'Report').getByRole('row', { name: /Row 3/ })).toContainText(
    'made a date',
  );
  await page.getByLabel('Fold 3 rules into 1').check();
  const button = page.getByRole('button', { name: 'Import 1 rule' });
  await expect(button).toBeEnabled();
  await expectAccessible(page);

  await button.click();
  await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
  await expect(cardOf(page, 'Rules')).toContainText('ports-80+443+8000-8080');

  await page.getByRole('link', { name: 'Import and export' }).click();
  expect(await download(page, 'Manifests (YAML)')).toContain(`name: ${name}`);
  await choose(page, text);
  await expect(page.getByRole('button', { name: 'Import 0 rules' })).toBeDisabled();
});

test('an operator names the group, and can raise a quota on the spot', async ({
  page,
  signInAs,
}) => {
  await signInAs('Operator');
  await page.goto('/import');
  await expectAccessible(page);
  await choose(page, 'nothing of use');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('The format is not known');

  await choose(page, 'direction;protocol;ports;remote', 'in;tcp;22;10.0.0.0/8');
  await page.getByRole('textbox', { name: 'Security group' }).fill('named');
  await page.getByRole('button', { name: 'Preview' }).click();
  await expect(cardOf(page, 'Groups')).toContainText('named');

  await choose(
    page,
    HEADINGS,
    ...Array.from({ length: 101 }, (_, at) => `g${at};out;udp;53;10.0.0.2`),
  );
  const button = page.getByRole('button', { name: 'Import 101 rules' });
  await expect(page.getByText('The quota of security groups is 100')).toBeVisible();
  await expect(button).toBeDisabled();
  await page.getByLabel('Raise the quota').check();
  await expect(button).toBeEnabled();
});

test("the session's cookie alone does not import", async ({ page, signInAs }) => {
  await signInAs('Payments member');
  const data = `${HEADINGS}\nweb;in;tcp;22;any`;
  expect((await page.request.post('/api/v1/import', { data })).status()).toBe(401);
});

test('an operator imports a sheet that denies as a policy', async ({ page, signInAs }) => {
  await signInAs('Operator');
  await page.getByRole('link', { name: 'Import and export' }).click();
  await choose(
    page,
    'action;direction;protocol;ports;remote',
    'permit;in;tcp;6023;192.0.2.0/24',
    'drop;in;tcp;6023;198.51.100.0/24',
  );
  const name = uniqueName('sheet');
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('Priority').fill('604023');
  await page.getByLabel('Applies to').selectOption('Every project');
  await page.getByRole('button', { name: 'Preview' }).click();
  await expect(cardOf(page, 'Report')).toContainText('allow is final');
  await expectAccessible(page);

  await page.getByLabel('Import allow rows as pass').check();
  await expect(cardOf(page, 'Rules')).toContainText('Pass TCP 6023 from 192.0.2.0/24');
  await page.getByRole('button', { name: 'Import 2 rules' }).click();
  await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();

  // It binds every project of the demo that all tests share.
  await page.goto(`/activity?q=${name}`);
  await page.getByRole('link', { name: `Created operator policy ${name}` }).click();
  await panelOf(page).getByRole('button', { name: 'Undo' }).click();
  await page.getByRole('alertdialog').getByRole('button', { name: 'Undo' }).click();
  await expect(panelOf(page)).toContainText('This was undone by');
});
