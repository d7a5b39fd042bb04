import type { Page } from '@playwright/test';

import { type Lab, startLab } from '@/lib/lab';

import { startCli, temporaryFolder } from '../support/cli';
import { Client } from '../support/client';
import { plugIn } from '../support/packets';
import { addEmbeddedDatabase } from '../support/prepared';
import { expect, signInWithPassword, test as base } from './fixtures';

interface Installation {
  url: string;
  lab: Lab;
  admin: Client;
}

/** In place of the demo: `portcullis serve` on an empty database, with a lab that the test holds. */
export const test = base.extend<
  { signInWith(account: Client): Promise<void> },
  { installation: Installation }
>({
  installation: [
    async ({}, provide) => {
      const [lab, folder] = await Promise.all([startLab(), temporaryFolder()]);
      const ovn = ['--ovn-nb', lab.northbound, '--ovn-sb', lab.southbound];
      const { url, stop } = await startCli([
        'serve',
        '--data',
        await addEmbeddedDatabase(folder.dir),
        ...ovn,
      ]);
      await provide({ url, lab, admin: await Client.signIn(url, 'admin', 'admin') });
      await stop();
      await Promise.all([lab.stop(), folder.remove()]);
    },
    { scope: 'worker', timeout: 180_000 },
  ],
  baseURL: ({ installation }, provide) => provide(installation.url),
  signInWith: ({ page, installation }, provide) =>
    provide(async ({ account }) => {
      await page.context().clearCookies();
      await signInWithPassword(page, installation.url, account.userName);
    }),
});

/** Makes an interface, plugs a guest into it, and waits until its policy is enforced. */
export async function addGuest(lab: Lab, owner: Client, attributes: object) {
  const port = await owner.create('port', attributes);
  const guest = await plugIn(lab, port);
  await expect.poll(() => owner.status('interface', port.id)).toMatchObject({ state: 'enforced' });
  return { guest, v4: port.fixed_ips[0].ip_address };
}

/** Waits for the toast of a save to say that the switch has confirmed it, then dismisses it. */
export async function expectEnforced(page: Page, saved: string) {
  const toast = page.getByRole('listitem').filter({ hasText: saved });
  await expect(toast).toContainText(/Enforced/);
  await page.reload();
}
