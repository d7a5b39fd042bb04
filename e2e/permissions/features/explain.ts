import { action, page, PROJECT, route, SIGNED_IN } from '../table';
import type { World } from '../world';

function question({ home }: World, far: object) {
  return { port_id: home.has.port.id, direction: 'ingress', protocol: 'tcp', port: 22, ...far };
}

export const rows = [
  route('POST /api/v1/explain', PROJECT, (world) => ({
    body: question(world, { remote_ip: '192.0.2.1' }),
  })),
  route('POST /api/v1/explain', ['admin'], (world) => ({
    body: question(world, { remote_port_id: world.away.has.port.id }),
  })),
  // Outside the demo, nobody can send one.
  action('sendPacketAction', [], async (world) => [
    question(world, { remote_port_id: (await world.home.make('port')).id }),
  ]),
  page('/explain', SIGNED_IN),
  // To an outsider the interface does not exist, which the form says beside the field.
  page('/explain', SIGNED_IN, ({ home }) => ({
    query: `from=192.0.2.1&to=${home.has.port.id}&protocol=tcp&port=22`,
  })),
];
