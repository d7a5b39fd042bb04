import { interfaceCreate, interfaceOutput, interfaceUpdate } from '@/lib/model/schemas/interfaces';
import { networkCreate, networkOutput, networkUpdate } from '@/lib/model/schemas/networks';
import { subnetCreate, subnetOutput, subnetUpdate } from '@/lib/model/schemas/subnets';
import { withHost, withHosts } from '@/lib/resources/interfaces/host';
import { getInterface, interfaceListing, listInterfaces } from '@/lib/resources/interfaces/read';
import {
  createInterface,
  deleteInterface,
  updateInterface,
} from '@/lib/resources/interfaces/write';
import { withProvider, withProviders } from '@/lib/resources/networks/provider';
import { getNetwork, listNetworks, networkListing } from '@/lib/resources/networks/read';
import { createNetwork, deleteNetwork, updateNetwork } from '@/lib/resources/networks/write';
import { getSubnet, listSubnets, subnetListing } from '@/lib/resources/subnets/read';
import { createSubnet, deleteSubnet, updateSubnet } from '@/lib/resources/subnets/write';

import type { Resource } from './resource';

export const networkResources: Resource[] = [
  {
    name: 'network',
    plural: 'networks',
    title: 'Networks',
    schemas: { create: networkCreate, update: networkUpdate, output: networkOutput },
    listing: networkListing({ projectId: '' }),
    taggedAs: 'network',
    list: async (read, query) => withProviders(read, await listNetworks(read, query)),
    get: async (read, id) => withProvider(read, await getNetwork(read, id)),
    create: async (write, input) => withProvider(write, await createNetwork(write, input)),
    update: async (write, ...change) => withProvider(write, await updateNetwork(write, ...change)),
    remove: deleteNetwork,
  },
  {
    name: 'subnet',
    plural: 'subnets',
    title: 'Subnets',
    schemas: { create: subnetCreate, update: subnetUpdate, output: subnetOutput },
    listing: subnetListing({ projectId: '' }),
    taggedAs: 'subnet',
    list: listSubnets,
    get: getSubnet,
    create: createSubnet,
    update: updateSubnet,
    remove: deleteSubnet,
  },
  {
    name: 'port',
    plural: 'ports',
    title: 'Interfaces',
    schemas: { create: interfaceCreate, update: interfaceUpdate, output: interfaceOutput },
    listing: interfaceListing(new Set()),
    taggedAs: 'interface',
    list: async (read, query) => withHosts(read, await listInterfaces(read, query)),
    get: async (read, id) => withHost(read, await getInterface(read, id)),
    create: async (write, input) => withHost(write, await createInterface(write, input)),
    update: async (write, ...change) => withHost(write, await updateInterface(write, ...change)),
    remove: deleteInterface,
  },
];
