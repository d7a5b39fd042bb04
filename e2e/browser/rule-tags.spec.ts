import { expect, test } from './fixtures';
import { panelOf, submitPanel } from './locators';
import { createGroup } from './policy-steps';

test("a rule's tags are edited from its menu, shown in its row, and found", async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront member');
  await createGroup(page, 'tagged');
  const tags = panelOf(page).getByLabel('Tags, separated by commas');
  async function openTags() {
    await page.getByRole('button', { name: 'More for rule' }).first().click();
    await page.getByRole('menuitem', { name: 'Tags' }).click();
  }

  await openTags();
  await tags.fill('audited,team:web');
  await submitPanel(page, 'Save tags');
  await page.goto(`${new URL(page.url()).pathname}?q=audited`);
  await expect(page.getByRole('row', { name: 'Allow' })).toHaveText([/audited.*team:web/]);
  await openTags();
  await expect(tags).toHaveValue('audited, team:web');
});
