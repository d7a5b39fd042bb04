import { expect, expectAccessible, test } from './fixtures';

test("a member sets an interface's instance data, and a reader never gets the user data", async ({
  page,
  signInAs,
}) => {
  await signInAs('Storefront member');
  await page.goto('/interfaces');
  await page.getByRole('link', { name: 'web-1', exact: true }).click();
  const card = page.getByRole('region', { name: 'Instance data' });
  const panel = page.getByRole('dialog');
  const userData = panel.getByLabel('User data');
  const save = panel.getByRole('button', { name: 'Save' });
  const change = card.getByRole('link', { name: 'Change instance data' });
  await expect(card).toContainText('Not served');

  await change.click();
  await panel.getByLabel('Hostname').fill('web 1');
  await userData.fill('#cloud-config\npassword: sesame\n');
  await save.click();
  await expect(panel.getByLabel('Hostname')).toHaveAccessibleDescription(/host name/);
  await expectAccessible(page);
  await panel.getByLabel('Hostname').fill('web-1');
  await save.click();
  await expect(card).toContainText(/web-1.*31 bytes/);
  await change.click();
  await expect(userData).toHaveValue(/sesame/);
  const editor = page.url();

  await signInAs('Storefront reader');
  const source = await (await page.goto(editor))!.text();
  await expect(userData).toHaveValue('31 bytes, not shown');
  expect(source).not.toContain('sesame');
  expect(source).not.toContain(btoa('#cloud-config\npassword: sesame\n'));

  await signInAs('Storefront member');
  await page.goto(editor);
  const chooser = page.waitForEvent('filechooser');
  await panel.getByRole('button', { name: 'Load a file' }).click();
  const buffer = Buffer.from([0x1f, 0x8b, 0, 0xff]);
  await (await chooser).setFiles({ name: 'data.gz', mimeType: 'application/gzip', buffer });
  await expect(userData).toHaveValue('4 bytes, not shown');
  await save.click();
  await expect(card).toContainText('4 bytes');
});
