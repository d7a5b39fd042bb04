import type { Guest, Lab } from '@/lib/lab';

export const KEY = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA deploy';

/** Every byte value, so that no step may take it for text. */
export const BINARY = Buffer.from(Array.from({ length: 4096 }, (_, at) => at)).toString('base64');

/** A namespace on the bridge, for the service to listen in. */
export async function addListener(lab: Lab, bridge: string, addresses: string[]) {
  const name = `md-${bridge}`;
  const identity = { name, interfaceId: name, device: name, mac: '52:54:00:00:00:fe' };
  const guest = await lab.addGuest({ ...identity, bridge, addresses });
  return { guest, namespace: await guest.namespace() };
}

/** Asks from inside a guest. */
export async function curl(guest: Guest, url: string, ...options: string[]) {
  const output = await guest.run('curl', '-qsSg', '-m60', '-w', ' %{http_code}', ...options, url);
  return { status: Number(output.slice(-3)), body: output.slice(0, -4) };
}

export async function tokenOption(guest: Guest, origin: string) {
  const ttl = 'X-aws-ec2-metadata-token-ttl-seconds: 600';
  const { body } = await curl(guest, `${origin}/latest/api/token`, '-XPUT', '-H', ttl);
  return `-HX-aws-ec2-metadata-token: ${body}`;
}
