import { writeFile } from 'node:fs/promises';
import path from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { spawnCli, temporaryFolder } from '../support/cli';
import { PASSWORD } from '../support/client';
import { app, listOf } from '../support/kubernetes';
import { startTestServer } from '../support/server';

test(
  'a cluster is run from the command line, on the embedded database',
  { timeout: 180_000 },
  async () => {
    const [server, folder] = await Promise.all([
      startTestServer({ database: 'embedded' }),
      temporaryFolder(),
    ]);
    onTestFinished(server.stop);
    onTestFinished(folder.remove);
    const { id: network_id } = await server.admin.createNetwork('10.0.0.0/24');
    for (const name of ['node-1', 'node-2'])
      await server.admin.create('port', { name, network_id });

    const env = {
      OS_AUTH_URL: `${server.url}/v3`,
      OS_USERNAME: 'admin',
      OS_PASSWORD: PASSWORD,
      OS_PROJECT_NAME: 'admin',
    };
    const run = async (line: string, expectedCode = 0) => {
      const { code, output } = await spawnCli(line.split(' '), env).exited;
      expect(code, output).toBe(expectedCode);
      return output;
    };
    const file = path.join(folder.dir, 'shop.yaml');
    const apply = `apply -f ${file} --cluster prod-1`;

    const flags = '--enable-backend-security-group=false --disable-restricted-sg-rules';
    expect(
      await run(`cluster create prod-1 --network ${network_id} --nodes node-1,node-2 ${flags}`),
    ).toMatch(/prod-1 +2 +disabled +unrestricted/);
    await writeFile(
      file,
      listOf(app('web', 31223), app('api', 32331), { kind: 'Pod', metadata: { name: 'a' } }),
    );
    const [tried, refused] = await Promise.all([
      run(`${apply} --dry-run`),
      run(`apply -f ${file} --dry-run`, 1),
    ]);
    expect(tried).toMatch(
      /Pod default\/a ignored[^]*Opens TCP 80 from anywhere[^]*nothing was changed/,
    );
    expect(refused).toContain('needs --cluster');
    expect(await run(apply)).toContain('Load balancer shop/web created');

    await run(
      'cluster set prod-1 --default-backend-security-groups= --disable-restricted-sg-rules=false',
    );
    expect(await run('cluster show prod-1')).toMatch(
      /2 needed, 1,109 open[^]*31223\/tcp +shop\/web/,
    );

    await writeFile(file, listOf());
    expect(await run(`${apply} --prune`)).toContain('Backend rules: 0 added, 1 removed');
    await run('cluster delete prod-1');
    expect(await server.admin.list('security_group')).toMatchObject([{ name: 'default' }]);
  },
);
