import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { expect, test } from 'vitest';

test('the worst files that fit the size limits are refused within a heap of 256 MiB', async () => {
  const script = fileURLToPath(new URL('oversized-files.ts', import.meta.url));
  const flags = ['--max-old-space-size=256', '--import', 'tsx'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, script]);
  const limits = [
    '64 levels',
    'far more data',
    '100,000 rows',
    '2,500,000 cells',
    '64 levels',
    '100 aliases',
  ];
  expect(stdout.trim().split('\n')).toEqual(limits.map((limit) => expect.stringContaining(limit)));
});
