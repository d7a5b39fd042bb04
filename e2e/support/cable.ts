import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export type Cable = Awaited<ReturnType<typeof layCable>>;

/** A port on loopback or the path of a socket; undefined while nothing of ours listens. */
type FarEnd = () => number | string | undefined;

/** A proxy on loopback that fails as a network does. */
export async function layCable(farEnd: FarEnd) {
  const sockets = new Set<Socket>();
  let state: 'whole' | 'reset' | 'silent' = 'whole';
  let delayed: (() => void)[] = [];
  const deliver = (event: () => void) => (state === 'silent' ? delayed.push(event) : event());

  function carry(from: Socket, to: Socket) {
    sockets.add(from);
    from.on('data', (data) => deliver(() => to.write(data)));
    from.on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      deliver(() => to.end(() => to.destroy()));
    });
  }

  const server = createServer({ noDelay: true }, (near) => {
    const end = farEnd();
    if (state === 'reset' || end === undefined) return void near.resetAndDestroy();
    const far =
      typeof end === 'string'
        ? connect(end)
        : connect({ host: '127.0.0.1', port: end, noDelay: true });
    carry(near, far);
    carry(far, near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  function reset() {
    state = 'reset';
    delayed = [];
    for (const socket of sockets) {
      // Only a connected TCP socket can send a reset. One that is ending would never close.
      if (socket.remotePort && !socket.writableEnded) socket.resetAndDestroy();
      else socket.destroy();
    }
  }

  return {
    port: (server.address() as AddressInfo).port,
    /** Resets every connection, and every new one. */
    reset,
    /** Carries nothing, not even a hang-up. As with TCP, what was sent arrives after `mend`. */
    silence() {
      state = 'silent';
    },
    /** Calls back once all that has been sent so far is no longer held up. */
    afterDelivery: deliver,
    mend() {
      state = 'whole';
      for (const event of delayed.splice(0)) event();
    },
    async close() {
      reset();
      await once(server.close(), 'close');
    },
  };
}

/** Lays a cable to a database, and gives the URL that goes through it. */
export async function cableToDatabase(databaseUrl: string, isUp = () => true) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  const cable = await layCable(() => (isUp() ? port : undefined));
  url.port = String(cable.port);
  return { cable, url: url.href };
}
