import { coalesce } from '@/lib/backends/coalesce';

import type { LocalHost } from '../host';
import type { Outcome } from '../reconciler';
import type { MetadataSettings } from '../state/schema';
import { Callers } from './callers';
import { Connections } from './connections';
import { ListeningSocket } from './listening-socket';
import { metadataWarnings, TOKENS_WARNING } from './warnings';

const CHECK_MS = 2000;

export interface MetadataOptions extends Omit<MetadataSettings, 'tokenKey'> {
  say(message: string): void;
}

export interface MetadataService {
  /** The listeners stay in the state folder, and so in the flows. */
  close(): Promise<void>;
}

/** Stores the listeners in place of the last ones, and serves the guests that the host pins. */
export async function startMetadata(
  host: LocalHost,
  { say, ...wanted }: MetadataOptions,
): Promise<MetadataService> {
  const settings = await host.configureMetadata(wanted);
  if (!settings) return { close: async () => {} };
  if (settings.requiresTokens) say(TOKENS_WARNING);

  const known = new WeakMap<Outcome, Callers>();
  const callersOf = (outcome: Outcome): Callers => {
    const callers = known.get(outcome) ?? new Callers(outcome.placements);
    known.set(outcome, callers);
    return callers;
  };
  const connections = new Connections(
    { latest: () => callersOf(host.outcome()), settled: () => host.settled().then(callersOf) },
    settings,
  );
  const sockets = settings.listeners.map(
    (at) => new ListeningSocket(at, (socket) => connections.accept(at.bridge, socket), say),
  );

  let warned = new Set<string>();
  let examined: Outcome | undefined;
  const warn = (): void => {
    const outcome = host.outcome();
    if (outcome === examined) return;
    examined = outcome;
    const warnings = new Set(metadataWarnings(settings.listeners, outcome, callersOf(outcome)));
    for (const warning of warnings) if (!warned.has(warning)) say(warning);
    warned = warnings;
  };

  let isClosed = false;
  const tend = coalesce(async () => {
    warn();
    connections.allowances.sweep();
    if (!isClosed) await Promise.all(sockets.map((socket) => socket.ensure()));
  });
  await tend();
  const timer = setInterval(() => void tend(), CHECK_MS);

  return {
    async close() {
      isClosed = true;
      clearInterval(timer);
      await tend();
      for (const socket of sockets) socket.close();
      connections.close();
    },
  };
}
