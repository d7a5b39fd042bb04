import { Command } from 'commander';

import { bootstrapAdmin } from '@/lib/identity/bootstrap';
import { listeningNotice, startServer } from '@/lib/server/start-server';

import { addServerOptions, readSettings } from './server-options';
import { runUntilStopped } from './until-stopped';

const ENVIRONMENT_HELP = `
Environment:
  DATABASE_URL               a PostgreSQL server to use in place of the embedded database
  PORTCULLIS_ADMIN_PASSWORD  the password of user admin, read at the first start only`;

export function serveCommand(): Command {
  return addServerOptions(new Command('serve'))
    .description('run the panel and the APIs')
    .addHelpText('after', ENVIRONMENT_HELP)
    .action((options) =>
      runUntilStopped(async (onShutdown) => {
        const settings = readSettings(options);
        const url = await startServer(settings, {
          onShutdown,
          async prepare(runtime) {
            const { generatedPassword } = await bootstrapAdmin(runtime, settings.adminPassword);
            if (!generatedPassword) return;
            console.log(`Created user admin with the password ${generatedPassword}`);
            console.log('It is shown only this once.');
          },
        });
        if (!settings.ovn) console.log('Nothing is enforced: no --ovn-nb was given.');
        console.log(listeningNotice(url, settings));
      }),
    );
}
