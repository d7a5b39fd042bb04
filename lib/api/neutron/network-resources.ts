import { withHost, withHosts } from '@/lib/services/interfaces/host';
import { getInterface, interfaceListing, listInterfaces } from '@/lib/services/interfaces/read';
import {
  interfaceCreate,
  interfaceOutput,
  interfaceUpdate,
} from '@/lib/services/interfaces/schema';
import { createInterface, deleteInterface, updateInterface } from '@/lib/services/interfaces/write';
import { withProvider, withProviders } from '@/lib/services/networks/provider';
import { getNetwork, listNetworks, networkListing } from '@/lib/services/networks/read';
import { networkCreate, networkOutput, networkUpdate } from '@/lib/services/networks/schema';
import { createNetwork, deleteNetwork, updateNetwork } from '@/lib/services/networks/write';
import { getSubnet, listSubnets, subnetListing } from '@/lib/services/subnets/read';
import { subnetCreate, subnetOutput, subnetUpdate } from '@/lib/services/subnets/schema';
import { createSubnet, deleteSubnet, updateSubnet } from '@/lib/services/subnets/write';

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
