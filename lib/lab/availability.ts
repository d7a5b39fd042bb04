import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { SEARCH_PATH } from './command';
import { startSandbox } from './sandbox';

/** The programs that the lab runs, under the Debian package that brings them. */
export const LAB_PACKAGES: Record<string, string[]> = {
  'openvswitch-switch': ['ovs-vswitchd', 'ovsdb-server', 'ovsdb-tool', 'ovs-vsctl', 'ovs-appctl'],
  'ovn-central': ['ovn-northd', 'ovn-nbctl', 'ovn-sbctl'],
  'ovn-host': ['ovn-controller'],
  iproute2: ['ip'],
  ethtool: ['ethtool'],
  'iputils-ping': ['ping'],
  'util-linux': ['unshare', 'nsenter'],
};

/** What a guest needs beyond its namespace. Containers often mount /proc/sys read-only. */
const TRIAL = 'ip link add type veth && echo 0 >/proc/sys/net/ipv4/conf/lo/rp_filter';

export function findProgram(name: string): string | undefined {
  return SEARCH_PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** Says why this machine cannot run a lab, or gives null if it can. */
export async function labUnavailableReason(): Promise<string | null> {
  if (process.platform !== 'linux') return 'OVN and network namespaces need Linux.';

  const missing = Object.values(LAB_PACKAGES)
    .flat()
    .filter((program) => !findProgram(program));
  if (missing.length > 0) {
    const packages = Object.entries(LAB_PACKAGES)
      .filter(([, programs]) => programs.some((program) => missing.includes(program)))
      .map(([name]) => name);
    return `These programs are missing: ${missing.join(', ')} (on Debian: ${packages.join(', ')}).`;
  }

  try {
    const sandbox = await startSandbox();
    await sandbox.run('sh', '-c', TRIAL).finally(() => sandbox.stop());
    return null;
  } catch (error) {
    return (
      `This account may not build a private network (${(error as Error).message}). ` +
      'Allow unprivileged user namespaces, or run as root; a container needs to be privileged.'
    );
  }
}
