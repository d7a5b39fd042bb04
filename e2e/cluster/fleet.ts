import { connectAgent } from '../hosts/scripted-agent';
import { type Client, range } from '../support/client';
import { enrolHost } from '../support/hosts';

export type Fleet = Awaited<ReturnType<typeof enrolFleet>>;
export type SimulatedAgent = Awaited<ReturnType<typeof simulateAgent>>;

/** Hosts whose interfaces are all in one group. The first host's are in a second group too. */
export async function enrolFleet(admin: Client, size: number, interfacesEach: number) {
  const network = await admin.createNetwork('10.0.0.0/16');
  const everywhere: string = (await admin.create('security_group', { name: 'everywhere' })).id;
  const onOneHost: string = (await admin.create('security_group', { name: 'on one host' })).id;
  for (const port of [22, 80, 443]) await admin.addRule(everywhere, range(port));

  const hosts: Awaited<ReturnType<typeof enrolHost>>[] = [];
  for (let index = 0; index < size; index++) {
    hosts.push(await enrolHost(admin, `compute-${index}`, { 'br-vms': network.id }));
  }
  const ports = hosts.flatMap(({ name }, index) =>
    Array.from({ length: interfacesEach }, () => ({
      network_id: network.id,
      'binding:host_id': name,
      security_groups: index === 0 ? [everywhere, onOneHost] : [everywhere],
    })),
  );
  while (ports.length > 0) await admin.ok('POST', '/v2.0/ports', { ports: ports.splice(0, 200) });
  return { hosts, everywhere, onOneHost };
}

/** Confirms each change and answers each pulse at once, as an agent with an instant switch would. */
export async function simulateAgent(url: string, token: string) {
  const agent = await connectAgent(url, token);
  const state = { isSilent: false };
  async function follow(): Promise<string> {
    for (;;) {
      if (!state.isSilent) await agent.confirm();
      const message = await agent.next();
      if (message.type === 'end') return message.reason;
    }
  }
  const simulated = {
    objects: agent.objects,
    /** Why its stream ended or a report was refused, once that has happened. */
    ended: undefined as string | undefined,
    /** It stays connected, and reports no more. */
    fallSilent: () => void (state.isSilent = true),
    stop: agent.cutOff,
  };
  void follow()
    .catch(({ message }) => message)
    .then((reason) => (simulated.ended = reason));
  return simulated;
}

export function connectFleet(url: string, { hosts }: Fleet) {
  return Promise.all(hosts.map(({ token }) => simulateAgent(url, token)));
}
