import { action, OPERATORS, page, route } from '../table';
import type { World } from '../world';

const adoption = ({ home }: World) => ({ project_id: home.projectId, ports: [{ name: 'vm' }] });
const release = ({ home }: World) => ({ interface_ids: [home.has.port.id] });

export const rows = [
  route('GET /api/v1/unmanaged-ports', OPERATORS),
  route('GET /api/v1/adoptions', OPERATORS),
  // With no switch here, there is nothing to adopt. e2e/adoption tries both roles on real ports.
  route('POST /api/v1/adoptions', [], (world) => ({ body: adoption(world) })),
  route('POST /api/v1/adoptions/release', [], (world) => ({ body: release(world) })),
  route('POST /api/v1/adoptions/:interface_id/accept', [], ({ home }) => ({
    interface_id: home.has.port.id,
    body: {},
  })),

  page('/adoption', OPERATORS, undefined, ['tab=adopted', 'panel=adopt&port=/vm']),
  action('adoptPortsAction', [], (world) => [adoption(world)]),
  action('acceptPortAction', [], ({ home }) => [home.has.port.id, {}]),
  action('releasePortAction', [], ({ home }) => [home.has.port.id]),
];
