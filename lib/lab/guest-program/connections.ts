import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';

const CONNECT_TIMEOUT_MS = 5000;

const connections = new Map<number, Socket>();
let lastId = 0;

export async function connect(address: string, port: number): Promise<number> {
  const socket = createConnection({ host: address, port, noDelay: true });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
  } catch (error) {
    socket.destroy();
    const { name, message } = error as Error;
    const cause = name === 'AbortError' ? 'no answer' : message;
    throw new Error(`cannot connect to ${address} port ${port}: ${cause}`);
  }
  // A broken connection shows when it is next asked to echo.
  socket.on('error', () => socket.destroy());
  connections.set(++lastId, socket);
  return lastId;
}

export function heldSocket(connection: number): Socket {
  const socket = connections.get(connection);
  if (!socket) throw new Error('the connection was closed.');
  return socket;
}

export async function disconnect(connection: number): Promise<void> {
  connections.get(connection)?.destroy();
  connections.delete(connection);
}
