import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { Framer } from '@/lib/ovsdb/framer';
import type { Endpoint } from '@/lib/ovsdb/transport';

import { OUTSIDE_PORT } from './microflow';

/** The database is decoded on the thread that serves requests. */
const LIMIT_MIB = 64;
const HIGHEST_PORT_KEY = 32767;

interface Binding {
  logical_port: string;
  datapath: unknown;
  tunnel_key: number;
}

type Bindings = Record<string, { initial: Binding }>;
type Tables = { Port_Binding?: Bindings; SB_Global?: unknown };

export interface Relay {
  /** For ovn-trace's `--db`. */
  remotes: string;
  /** Aborted, with a sentence as its reason, when tracing is pointless. */
  signal: AbortSignal;
  close(): Promise<void>;
}

/**
 * A trace must start at a port, and every interface would stop a stranger's packet by its own port
 * security. So ovn-trace reads the southbound database through this relay, which shows it one more
 * port on the interface's switch: unfiltered, as a router's would be. Nothing is written to OVN.
 */
export async function startRelay(
  members: readonly Endpoint[],
  interfaceId: string,
): Promise<Relay> {
  const folder = await mkdtemp(path.join(tmpdir(), 'portcullis-trace-'));
  const givingUp = new AbortController();
  // A socket for each member of a cluster, so that ovn-trace finds the leader by itself.
  const servers = members.map((member, index): Server => {
    const server = createServer((tool) => relay(tool, member.dial(), interfaceId, givingUp));
    return server.listen(path.join(folder, `${index}.sock`));
  });
  const close = async (): Promise<void> => {
    for (const server of servers) server.close();
    await rm(folder, { recursive: true, force: true });
  };
  await Promise.all(servers.map((server) => once(server, 'listening'))).catch(async (error) => {
    await close();
    throw error;
  });
  const remotes = servers.map((server) => `unix:${String(server.address())}`).join(',');
  return { remotes, signal: givingUp.signal, close };
}

function relay(
  tool: Socket,
  database: Socket,
  interfaceId: string,
  givingUp: AbortController,
): void {
  const framer = new Framer(LIMIT_MIB * 2 ** 20);
  const hangUp = (): void => [tool, database].forEach((socket) => socket.destroy());
  for (const socket of [tool, database]) socket.on('error', hangUp).on('close', hangUp);
  tool.pipe(database);
  database.on('data', (chunk: Buffer) => {
    try {
      for (const message of framer.push(chunk)) {
        const tables = tablesIn(message);
        if (tables && !addOutsidePort(tables.Port_Binding ?? {}, interfaceId)) {
          return givingUp.abort("The interface is not in OVN's southbound database.");
        }
        tool.write(JSON.stringify(message));
      }
    } catch {
      givingUp.abort(`OVN's southbound database is unreadable, or over ${LIMIT_MIB} MiB.`);
    }
  });
}

/** The first contents: the reply to `monitor_cond`, or the last part of `monitor_cond_since`'s. */
function tablesIn(message: unknown): Tables | undefined {
  const { result } = message as { result?: Tables | Tables[] | null };
  const tables = Array.isArray(result) ? result.at(-1) : result;
  return tables?.SB_Global || tables?.Port_Binding ? tables : undefined;
}

function addOutsidePort(bindings: Bindings, interfaceId: string): boolean {
  const ports = Object.values(bindings).map(({ initial }) => initial);
  const datapath = ports.find((port) => port.logical_port === interfaceId)?.datapath;
  if (!datapath) return false;
  const neighbours = ports.filter((port) => String(port.datapath) === String(datapath));
  const taken = new Set(neighbours.map((port) => port.tunnel_key));
  let key = HIGHEST_PORT_KEY;
  while (taken.has(key)) key -= 1;
  bindings[randomUUID()] = { initial: { logical_port: OUTSIDE_PORT, datapath, tunnel_key: key } };
  return true;
}
