import type { Page } from '@playwright/test';

import { expect } from './fixtures';
import { uniqueName } from './locators';

/** Opens an object's page from the list of its kind. */
export async function openObject(page: Page, list: string, name: string) {
  await page.goto(`/${list}?q=${name}`);
  await page.getByRole('link', { name, exact: true }).first().click();
  await expect(page.getByRole('heading', { level: 1, name })).toBeVisible();
}

export async function createGroup(page: Page, stem: string) {
  const name = uniqueName(stem);
  await page.goto('/security-groups?panel=new');
  await page.getByRole('dialog').getByLabel('Name').fill(name);
  await page.getByRole('button', { name: 'Create security group' }).click();
  await expect(page.getByRole('heading', { level: 1, name })).toBeVisible();
  return name;
}

export function ruleEditor(page: Page) {
  const panel = page.getByRole('dialog', { name: / rule$/ });
  return {
    panel,
    ports: panel.getByRole('textbox', { name: 'Ports', exact: true }),
    source: panel.getByRole('textbox', { name: 'Source' }),
    summary: panel.getByRole('status', { name: 'This rule' }),
    impact: panel.getByRole('region', { name: 'Impact' }),
    saveButton: panel.getByRole('button', { name: 'Save rule' }),
    open: () => page.getByRole('link', { name: 'Add rule' }).click(),
    async choose(field: 'ports' | 'source', item: string) {
      await panel.getByRole('button', { name: `Choose ${field}` }).click();
      await page.getByRole('menuitem', { name: item }).click();
    },
    async save() {
      await this.saveButton.click();
      await expect(panel).toBeHidden();
    },
  };
}

export function ruleRows(page: Page, text: string) {
  return page.getByRole('table', { name: 'Rules' }).getByRole('row').filter({ hasText: text });
}

export async function deleteObject(page: Page, noun: string) {
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await page.getByRole('button', { name: `Delete ${noun}` }).click();
  await expect(page.getByRole('link', { name: `New ${noun}` })).toBeVisible();
}

export async function expectNoSidewaysScroll(page: Page) {
  const overflow = () => document.documentElement.scrollWidth - window.innerWidth;
  await expect.poll(() => page.evaluate(overflow)).toBeLessThanOrEqual(0);
}
