import { createServer } from 'node:net';

// Runs in another network namespace, and hands the agent a socket that stays in it.
const [host, port] = process.argv.slice(2);
const server = createServer();
server.on('error', ({ message }) => {
  console.error(message);
  process.exit(1);
});
server.listen({ host, port: Number(port) }, () =>
  process.send?.('listening', server, undefined, () => process.exit(0)),
);
