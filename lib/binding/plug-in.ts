/** All of it is made by the server or checked on input, so none needs quoting. */
export interface Socket {
  interfaceId: string;
  mac: string;
  vnicType: string;
  vifType: string;
  bridge: string | null;
  vlan: number | null;
}

/** Capitals are for the operator to fill in. */
const PCI_ADDRESS = `<address type='pci' domain='0' bus='BUS' slot='SLOT' function='FUNCTION'/>`;
const PASSTHROUGH = `<source dev='FUNCTION_DEVICE' mode='passthrough'/>`;
const VIRTIO = `<model type='virtio'/>`;

/** Puts the guest's TAP, or the switch port that its frames arrive on, on its bridge. */
export function vsctlCommand({ interfaceId, mac, vifType, bridge }: Socket): string | undefined {
  if (bridge === null) return undefined;
  const device = vifType === 'ovs' ? `tap${interfaceId.slice(0, 11)}` : 'SWITCH_PORT';
  return [
    `ovs-vsctl --may-exist add-port ${bridge} ${device} -- set Interface ${device}`,
    `  external_ids:iface-id=${interfaceId}`,
    `  external_ids:attached-mac='"${mac}"'`,
  ].join(' \\\n');
}

export function libvirtSnippet(socket: Socket): string {
  const { interfaceId, mac, vnicType, vifType, bridge, vlan } = socket;
  const element = (opening: string, ...children: string[]): string =>
    [`<${opening}>`, ...children.map((line) => `  ${line}`), `</${opening.split(' ')[0]}>`].join(
      '\n',
    );
  const source = `<source>${PCI_ADDRESS}</source>`;
  if (vifType === 'hostdev_physical') {
    return element(`hostdev mode='subsystem' type='pci' managed='yes'`, source);
  }
  const address = `<mac address='${mac}'/>`;
  if (vifType !== 'ovs') {
    const tag = vlan === null ? [] : [`<vlan><tag id='${vlan}'/></vlan>`];
    return vnicType === 'macvtap'
      ? element(`interface type='direct'`, address, PASSTHROUGH, ...tag, VIRTIO)
      : element(`interface type='hostdev' managed='yes'`, address, source, ...tag);
  }
  return element(
    `interface type='bridge'`,
    address,
    `<source bridge='${bridge}'/>`,
    `<virtualport type='openvswitch'>`,
    `  <parameters interfaceid='${interfaceId}'/>`,
    `</virtualport>`,
    VIRTIO,
  );
}
