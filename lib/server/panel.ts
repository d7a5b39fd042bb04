import { createHmac } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';

import { packageRoot } from '@/lib/package-root';

import type { Listening, RequestListener } from './http';

export interface Panel {
  handle: RequestListener;
  close(): Promise<void>;
}

interface PanelOptions {
  host: string;
  dev: boolean;
  /** The installation's own, and the same on each of its servers. */
  secret: string;
}

/** Starts Next on our HTTP server: from the build, or from source with hot reload. */
export async function startPanel(
  http: Listening,
  { host, dev, secret }: PanelOptions,
): Promise<Panel> {
  const dir = packageRoot();
  if (!dev && !existsSync(path.join(dir, '.next', 'BUILD_ID'))) {
    throw new Error('The panel is not built. Run "npm run build".');
  }
  Object.assign(process.env, {
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // The build holds no key, since everyone who installed it would share that one.
    NEXT_SERVER_ACTIONS_ENCRYPTION_KEY: createHmac('sha256', secret)
      .update('server actions')
      .digest('base64'),
  });
  // Loaded only now, since React picks its build by NODE_ENV.
  const { default: next } = await import('next');
  const app = next({ dev, dir, hostname: host, port: http.port, httpServer: http.server });
  await app.prepare();
  return { handle: app.getRequestHandler(), close: () => app.close() };
}
