import { startCli, temporaryFolder } from '@/e2e/support/cli';
import { Client } from '@/e2e/support/client';
import { type Lab, startLab } from '@/lib/lab';

/** The built server, as an operator starts it, beside OVN's two databases and ovn-northd. */
export async function withBuiltServer<T>(
  databaseUrl: string | undefined,
  work: (running: { admin: Client; lab: Lab; pid: number }) => Promise<T>,
): Promise<T> {
  const [lab, folder] = await Promise.all([startLab(), temporaryFolder()]);
  try {
    await lab.stopDaemon('controller');
    await lab.stopDaemon('vswitchd');
    const flags = ['--data', folder.dir, '--ovn-nb', lab.northbound, '--ovn-sb', lab.southbound];
    const { url, pid, stop } = await startCli(['serve', ...flags], { DATABASE_URL: databaseUrl });
    try {
      return await work({ admin: await Client.signIn(url, 'admin', 'admin'), lab, pid });
    } finally {
      await stop();
    }
  } finally {
    await Promise.all([lab.stop(), folder.remove()]);
  }
}
