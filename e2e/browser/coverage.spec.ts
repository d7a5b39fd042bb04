import { readFile } from 'node:fs/promises';

import type { Page } from '@playwright/test';

import { expect, expectAccessible, test } from './fixtures';
import { expectNoSidewaysScroll, openObject, ruleEditor } from './policy-steps';

function ingressMap(page: Page) {
  const card = page.getByRole('region', { name: 'Ingress coverage' });
  const mark = (row: string, name: string) =>
    card.getByRole('group', { name: `From ${row}` }).getByRole('button', { name });
  return { card, mark };
}

test.beforeEach(async ({ page, signInAs }) => {
  await signInAs('Storefront member');
  await openObject(page, 'interfaces', 'web-1');
});

test("the map joins an interface's groups, and leads to each rule", async ({ page }) => {
  const { card, mark } = ingressMap(page);
  await expect(mark('Anywhere, IPv4', 'UDP 443')).toBeVisible();
  await expect(mark('Anywhere, IPv6', 'UDP 443')).toHaveCount(0);
  await expect(mark('group bastion', 'TCP 9100, inherited')).toBeVisible();
  await expect(mark('address group offices', 'TCP 9100')).toHaveCount(0);
  await expectAccessible(page);

  await mark('10.0.0.0/8', 'TCP 9113').hover();
  await expect(page.getByRole('tooltip')).toContainText(/port group metrics.*In managed/);

  const from = (await mark('Anywhere, IPv4', 'TCP 443').boundingBox())!;
  const to = (await mark('10.0.0.0/8', 'TCP 9100.').boundingBox())!;
  await page.mouse.move(from.x + 2, from.y + 2);
  await page.mouse.down();
  await page.mouse.move(to.x + 4, from.y + 2, { steps: 4 });
  await page.mouse.up();
  await expect(page).toHaveURL(/ingress-ports=443-9100/);
  await expect(mark('Anywhere, IPv4', 'TCP 80 ')).toHaveCount(0);
  await card.getByRole('button', { name: 'Reset zoom' }).click();

  await mark('group bastion', 'TCP 22 ssh').click();
  await expect(ruleEditor(page).summary).toContainText('Allow TCP 22 from group bastion');
});

test('the map works from the keyboard', async ({ page }) => {
  const { card, mark } = ingressMap(page);
  await card.getByRole('button', { name: 'Export' }).focus();
  for (const key of ['Tab', 'ArrowRight', 'ArrowDown']) await page.keyboard.press(key);
  await expect(mark('Anywhere, IPv4', 'UDP 443')).toBeFocused();
  await expect(page.getByRole('tooltip')).toContainText('HTTP/3');

  await page.keyboard.press('+');
  await expect(card.getByRole('button', { name: 'Reset zoom' })).toBeVisible();
  await page.keyboard.press('0');
  await expect(card.getByRole('button', { name: 'Reset zoom' })).toBeHidden();
  await page.keyboard.press('Enter');
  await expect(ruleEditor(page).summary).toContainText('Allow UDP 443 from anywhere over IPv4');
});

test('the same facts come as a table, CSV and SVG, on a phone too', async ({ page }) => {
  const { card, mark } = ingressMap(page);
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoSidewaysScroll(page);
  await expect
    .poll(async () => (await mark('group bastion', 'TCP 22').boundingBox())?.width)
    .toBeCloseTo(9, 0);

  async function exported(format: string) {
    const download = page.waitForEvent('download');
    await card.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name: format }).click();
    return readFile(await (await download).path(), 'utf8');
  }
  expect(await exported('CSV')).toContain(
    'ingress,group bastion,IPv4,group,true,tcp,22,22,,,managed',
  );
  const titleOf = (svg: string) =>
    new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('svg > text')?.textContent;
  expect(await page.evaluate(titleOf, await exported('SVG'))).toBe(
    'Ingress coverage of interface web-1',
  );

  await card.getByRole('button', { name: 'Show as table' }).click();
  await page.reload();
  await expect(card.getByRole('row', { name: 'TCP 22 ssh' })).toContainText(
    'SSH through the bastion',
  );
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
});
