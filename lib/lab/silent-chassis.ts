/** A chassis that exists only in the southbound database, like a host that has died. */
export interface SilentChassis {
  name: string;
  /** Claims an interface, once northd has made its Port_Binding. */
  bind(interfaceId: string): Promise<void>;
  /** Reports that the chassis has caught up with this `nb_cfg`. */
  acknowledge(nbCfg: number): Promise<void>;
  remove(): Promise<void>;
}

export async function addSilentChassis(
  sbctl: (...args: string[]) => Promise<string>,
  name: string,
  tunnelAddress: string,
): Promise<SilentChassis> {
  const quoted = JSON.stringify(name);
  await sbctl(
    ...['--', '--id=@encap', 'create', 'Encap', 'type=geneve'],
    ...[`ip=${tunnelAddress}`, `chassis_name=${quoted}`],
    ...['--', '--id=@chassis', 'create', 'Chassis', 'encaps=@encap'],
    ...[`name=${quoted}`, `hostname=${quoted}`],
    ...['--', 'create', 'Chassis_Private', `name=${quoted}`, 'chassis=@chassis'],
  );
  return {
    name,
    async bind(interfaceId) {
      await sbctl('wait-until', 'Port_Binding', interfaceId);
      await sbctl('lsp-bind', interfaceId, name);
    },
    async acknowledge(nbCfg) {
      await sbctl('set', 'Chassis_Private', name, `nb_cfg=${nbCfg}`);
    },
    async remove() {
      await sbctl('--if-exists', 'destroy', 'Chassis_Private', name, '--', 'chassis-del', name);
    },
  };
}
