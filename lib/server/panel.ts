import { existsSync } from 'node:fs';
import path from 'node:path';

import { packageRoot } from '@/lib/package-root';

import type { Listening, RequestListener } from './http';

export interface Panel {
  handle: RequestListener;
  close(): Promise<void>;
}

/** Starts Next on our HTTP server: from the build, or from source with hot reload. */
export async function startPanel(http: Listening, host: string, dev: boolean): Promise<Panel> {
  const dir = packageRoot();
  if (!dev && !existsSync(path.join(dir, '.next', 'BUILD_ID'))) {
    throw new Error('The panel is not built. Run "npm run build".');
  }
  Object.assign(process.env, {
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
  // Loaded only now, since React picks its build by NODE_ENV.
  const { default: next } = await import('next');
  const app = next({ dev, dir, hostname: host, port: http.port, httpServer: http.server });
  await app.prepare();
  return { handle: app.getRequestHandler(), close: () => app.close() };
}
