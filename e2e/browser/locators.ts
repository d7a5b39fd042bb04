import { randomUUID } from 'node:crypto';

import type { Page } from '@playwright/test';

import { expect } from './fixtures';

/** Tests share one demo, so each names its objects apart. */
export function uniqueName(prefix: string) {
  return `${prefix}-${randomUUID().slice(0, 8)}`;
}

export function panelOf(page: Page) {
  return page.getByRole('dialog');
}

export function cardOf(page: Page, name: string) {
  return page.getByRole('region', { name, exact: true });
}

export function firstCellsOf(page: Page, table: string) {
  return page.getByRole('table', { name: table, exact: true }).locator('tbody td:first-child');
}

/** Presses the open panel's button, and waits for the panel to close. */
export async function submitPanel(page: Page, label: string) {
  await panelOf(page).getByRole('button', { name: label, exact: true }).click();
  await expect(panelOf(page)).toBeHidden();
}

/** Presses a button that asks first, then the answer. Gives the dialog, which may show a refusal. */
export async function confirm(page: Page, button: string, answer: string) {
  const dialog = page.getByRole('alertdialog');
  await openDialog(page, button);
  await dialog.getByRole('button', { name: answer, exact: true }).click();
  return dialog;
}

/** A button does nothing until the page's script has started, so this may press it again. */
export async function openDialog(page: Page, button: string) {
  const dialog = page.getByRole('alertdialog').or(panelOf(page));
  await expect(async () => {
    if (!(await dialog.isVisible()))
      await page.getByRole('button', { name: button, exact: true }).click();
    await expect(dialog).toBeVisible({ timeout: 1000 });
  }).toPass({ timeout: 30_000 });
  return dialog;
}

/** Accepts the warnings of the change that is being previewed. */
export function acceptWarnings(page: Page) {
  return page.getByRole('checkbox', { name: 'I understand' }).check();
}
