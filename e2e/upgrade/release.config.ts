// For what needs the released program itself, which a plain clone does not have:
//
//   git worktree add ../release TAG && (cd ../release && npm ci && npm pack)
//   npm install --global --prefix PREFIX ../release/portcullis-panel-*.tgz
//   RELEASE_PREFIX=PREFIX npx vitest run --config e2e/upgrade/release.config.ts record
//
// `record` writes the folder `release` anew. `live` upgrades a running release to this checkout's build.
import { resolve } from 'node:path';

import { defineConfig } from 'vitest/config';

const root = resolve(import.meta.dirname, '../..');

export default defineConfig({
  root,
  resolve: { alias: { '@': root } },
  test: { include: ['e2e/upgrade/{record,live}.ts'], testTimeout: 600_000, hookTimeout: 240_000 },
});
