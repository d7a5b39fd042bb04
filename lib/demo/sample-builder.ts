import type { Write } from '@/lib/model/context';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import type { ShareableKind } from '@/lib/model/schemas/shares';
import { parsePorts } from '@/lib/policy/parse-ports';
import { createAddressGroup } from '@/lib/resources/address-groups/write';
import { createInterface } from '@/lib/resources/interfaces/write';
import { createNetwork } from '@/lib/resources/networks/write';
import { createPortGroup } from '@/lib/resources/port-groups/write';
import { createRules } from '@/lib/resources/rules/create';
import { createSecurityGroup } from '@/lib/resources/security-groups/write';
import { createShare } from '@/lib/resources/shares/write';
import { createSubnet } from '@/lib/resources/subnets/write';

/** An ingress rule; TCP over IPv4 unless it says otherwise. */
export interface SampleRule {
  description: string;
  protocol?: string;
  ethertype?: 'IPv6';
  port_range_min?: number;
  port_range_max?: number;
  port_group_id?: string;
  remote_ip_prefix?: string;
  remote_group_id?: string;
  remote_address_group_id?: string;
}

export function port(
  min: number,
  max = min,
): Pick<SampleRule, 'port_range_min' | 'port_range_max'> {
  return { port_range_min: min, port_range_max: max };
}

/** Makes one project's sample objects through the services, and gives their ids. */
export class SampleBuilder {
  constructor(
    private readonly write: Write,
    private readonly project_id: string,
  ) {}

  async portGroup(name: string, typed: string, description: string): Promise<string> {
    const parsed = parsePorts(typed);
    if (!parsed.ok) throw new Error(parsed.message);
    const ports = parsed.value.ranges.map(toEntry);
    return (await createPortGroup(this.write, this.owned({ name, description, ports }))).id;
  }

  async addressGroup(name: string, addresses: string[], description: string): Promise<string> {
    return (await createAddressGroup(this.write, this.owned({ name, description, addresses }))).id;
  }

  async securityGroup(name: string, description: string, rules: SampleRule[]): Promise<string> {
    const { id } = await createSecurityGroup(this.write, this.owned({ name, description }));
    const common = { security_group_id: id, direction: 'ingress', protocol: 'tcp' };
    await createRules(
      this.write,
      rules.map((rule) => ({ ...common, ...rule })),
    );
    return id;
  }

  async network(
    name: string,
    description: string,
    cidrs: string[],
    provider: object = {},
  ): Promise<string> {
    const { id } = await createNetwork(this.write, this.owned({ name, description, ...provider }));
    for (const cidr of cidrs) {
      const ip_version = cidr.includes(':') ? 6 : 4;
      await createSubnet(this.write, {
        network_id: id,
        name: `${name}-v${ip_version}`,
        cidr,
        ip_version,
      });
    }
    return id;
  }

  async guest(
    network_id: string,
    name: string,
    addresses: string[],
    groups?: string[],
    host?: string,
  ): Promise<string> {
    const fixed_ips = addresses.map((ip_address) => ({ ip_address }));
    const { id } = await createInterface(this.write, {
      network_id,
      name,
      fixed_ips,
      security_groups: groups,
      'binding:host_id': host,
    });
    return id;
  }

  async share(
    object_type: ShareableKind,
    object_id: string,
    target_project: string,
  ): Promise<void> {
    const action = 'access_as_shared';
    await createShare(this.write, this.owned({ object_type, object_id, target_project, action }));
  }

  private owned(attributes: object): object {
    return { project_id: this.project_id, ...attributes };
  }
}
