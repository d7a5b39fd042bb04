import { setFlagsFromString } from 'node:v8';

import { cookieKey } from '@/lib/identity/cookie-key';
import type { Settings } from '@/lib/model/settings';
import { publishRuntime, type Runtime } from '@/lib/runtime';

import { withinBodyLimit } from './body-limit';
import { dispatch } from './dispatch';
import { listen } from './http';
import { startPanel } from './panel';
import { startRuntime } from './start-runtime';

/** Registers a step of the shutdown. Steps run in reverse order. */
export type OnShutdown = (step: () => Promise<unknown> | void) => void;

interface ServerOptions {
  dev?: boolean;
  onShutdown: OnShutdown;
  /** Runs once the database is open, before the first request is answered. */
  prepare(runtime: Runtime): Promise<void>;
}

/** Scripts read the address from the first line, which therefore holds nothing after it. */
export function listeningNotice(url: string, { publicUrl }: Settings): string {
  const notice = `Portcullis is listening on ${url}`;
  return publicUrl && publicUrl !== url ? `${notice}\nIts public address is ${publicUrl}` : notice;
}

/** Starts the panel and the APIs, and gives the address that they are bound to. */
export async function startServer(
  settings: Settings,
  { dev = false, onShutdown, prepare }: ServerOptions,
): Promise<string> {
  // On a large machine V8 would let garbage grow to three times the live heap before collecting it.
  setFlagsFromString('--heap-growing-percent=40');
  // Writes are too rare for V8 to compile their code unasked. This takes a tenth off one, for 20 MiB.
  setFlagsFromString('--always-sparkplug');
  const http = await listen(settings);
  const runtime = await startRuntime(settings);
  onShutdown(runtime.close);
  publishRuntime(runtime);
  await prepare(runtime);

  const secret = await cookieKey(runtime.db);
  const panel = await startPanel(http, { host: settings.host, dev, secret });
  onShutdown(panel.close);
  http.serve(dispatch(runtime, withinBodyLimit(settings.limits.requestBytes, panel.handle)));
  onShutdown(http.close);
  return http.url;
}
