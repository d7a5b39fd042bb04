// The one process in a guest's network namespace. It takes requests on stdin until that closes.
import { readlink } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { runCommand } from '../command';
import type { GuestOperations, GuestReply, GuestRequest } from '../guest-protocol';
import { connect, disconnect } from './connections';
import { requestDhcp } from './dhcp-client';
import { listen, listenOnAddress } from './echo-servers';
import { addAddress, createLink, resolveNeighbours } from './link';
import { awaitRound, beginRound, catchUp, endRound } from './rounds';

const operations: GuestOperations = {
  catchUp,
  run: (command) => runCommand(command),
  createLink,
  async addAddress(cidr) {
    await addAddress(cidr);
    await listenOnAddress(cidr.slice(0, cidr.indexOf('/')));
  },
  restoreAddress: addAddress,
  machinePid: () => readlink('/proc/self'),
  listen,
  resolveNeighbours,
  beginRound,
  awaitRound,
  endRound,
  connect,
  disconnect,
  requestDhcp,
};

async function answer({ id, operation, args }: GuestRequest): Promise<GuestReply> {
  try {
    return { id, result: await Reflect.apply(operations[operation], undefined, args) };
  } catch (error) {
    return { id, error: (error as Error).message };
  }
}

for await (const line of createInterface(process.stdin)) {
  void answer(JSON.parse(line) as GuestRequest).then((reply) => console.log(JSON.stringify(reply)));
}
process.exit(0);
