import type { Client, Json } from '../support/client';
import { filesOf } from '../support/kubernetes';

export const PATH = '/api/v1/clusters/prod-1';

/** Cluster prod-1 in a project of its own, with two nodes that carry only the group `nodes`. */
export async function addCluster(admin: Client, flags: object = {}) {
  const member = await admin.addAccount();
  const network = await member.createNetwork('10.0.0.0/16');
  const nodes = await member.create('security_group', { name: 'nodes' });
  const plug = (name: string, group: Json, more = {}) =>
    member.create('port', { name, network_id: network.id, security_groups: [group.id], ...more });
  const node = await plug('node-1', nodes);
  await plug('node-2', nodes);
  const { cluster } = await member.ok('POST', '/api/v1/clusters', {
    cluster: { name: 'prod-1', network: network.id, nodes: ['node-1', 'node-2'], ...flags },
  });
  return { member, network, nodes, node, cluster, plug, ...operate(member) };
}

export function operate(member: Client) {
  /** The shared group is B; the others go by their names. */
  const nameOf = (group: Json) => (group.name.startsWith('k8s-prod-1-traffic-') ? 'B' : group.name);
  const groups = () => member.list('security_group');
  const balancers = async (): Promise<Json[]> =>
    (await member.ok('GET', `${PATH}/balancers`)).balancers;

  /** Every group's ingress rules in short words, and the groups on each balancer's interface. */
  async function state() {
    const [all, lists, ports] = await Promise.all([
      groups(),
      member.list('port_group'),
      member.list('port'),
    ]);
    const named = (id: string) => nameOf(all.find((group) => group.id === id));
    const span = ({ port_range_min: min, port_range_max: max }: Json) =>
      min === null ? 'all' : min === max ? min : `${min}-${max}`;
    const words = (rule: Json) => {
      const list = lists.find(({ id }) => id === rule.port_group_id);
      const source = rule.remote_group_id
        ? named(rule.remote_group_id)
        : (rule.remote_ip_prefix ?? 'a list');
      return `${rule.protocol} ${list ? `{${list.ports.map(span)}}` : span(rule)} from ${source}`;
    };
    const ingressOf = (group: Json) =>
      group.security_group_rules
        .filter((rule: Json) => rule.direction === 'ingress')
        .map(words)
        .sort();
    const shown = all.filter(({ name }) => name !== 'default');
    return {
      rules: Object.fromEntries(shown.map((group) => [nameOf(group), ingressOf(group)])),
      attached: Object.fromEntries(
        ports
          .filter((port) => port.managed_by)
          .map((port) => [port.name, port.security_groups.map(named).sort()]),
      ),
    };
  }

  return {
    state,
    balancers,
    group: async (name: string) => (await groups()).find((group) => nameOf(group) === name),
    apply: (...items: object[]) => member.ok('POST', `${PATH}/apply`, filesOf(...items)),
    prune: (...items: object[]) =>
      member.ok('POST', `${PATH}/apply`, { ...filesOf(...items), prune: true }),
    tryApply: (...items: object[]) => member.call('POST', `${PATH}/apply`, filesOf(...items)),
    tryPrune: (...items: object[]) =>
      member.call('POST', `${PATH}/apply`, { ...filesOf(...items), prune: true }),
    set: async (cluster: object) => (await member.ok('PUT', PATH, { cluster })).cluster,
    trySet: (cluster: object) => member.call('PUT', PATH, { cluster }),
  };
}

export function messageOf({ status, body }: Json) {
  return `${status} ${(body.NeutronError ?? body.error)?.message}`;
}
