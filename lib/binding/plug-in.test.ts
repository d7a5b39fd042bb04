import { expect, test } from 'vitest';

import { libvirtSnippet } from './plug-in';

const socket = { interfaceId: 'id-1', mac: 'fa:16:3e:00:00:01', bridge: 'br-guests', vlan: 7 };

test.each([
  ['normal', 'ovs', /^<interface type='bridge'>.*bridge='br-guests'.*interfaceid='id-1'/s],
  ['direct', 'hw_veb', /^<interface type='hostdev'.*type='pci'.*<tag id='7'/s],
  ['macvtap', 'hw_veb', /^<interface type='direct'>.*mode='passthrough'.*<tag id='7'/s],
  ['direct-physical', 'hostdev_physical', /^<hostdev .*type='pci'.*<\/hostdev>$/s],
])('libvirt is given the device that suits a %s interface', (vnicType, vifType, expected) => {
  expect(libvirtSnippet({ ...socket, vnicType, vifType })).toMatch(expected);
});
