import type { Write } from '@/lib/model/context';
import { applyToCluster } from '@/lib/resources/clusters/apply';
import { saveBalancer } from '@/lib/resources/clusters/forms';
import { createCluster } from '@/lib/resources/clusters/write';

import { SampleBuilder } from './sample-builder';

const MANIFESTS = `
kind: Service
metadata: { name: catalogue, namespace: shop }
spec:
  type: NodePort
  ports: [{ port: 80, targetPort: 8080, nodePort: 31223 }]
---
kind: Ingress
metadata:
  name: catalogue
  namespace: shop
  annotations:
    alb.ingress.kubernetes.io/listen-ports: '[{"HTTP": 80}, {"HTTPS": 443}]'
spec:
  ingressClassName: alb
  defaultBackend: { service: { name: catalogue, port: { number: 80 } } }
---
kind: Service
metadata: { name: stock, namespace: shop }
spec:
  type: NodePort
  ports: [{ port: 80, targetPort: 9000, nodePort: 32331 }]
---
kind: Ingress
metadata:
  name: stock
  namespace: shop
  annotations:
    alb.ingress.kubernetes.io/listen-ports: '[{"HTTPS": 443}]'
    alb.ingress.kubernetes.io/inbound-cidrs: 198.51.100.0/24
spec:
  ingressClassName: alb
  defaultBackend: { service: { name: stock, port: { number: 80 } } }
`;

/** A cluster whose three balancers leave gaps in its range, so that `exact` has something to close. */
export async function sampleCluster(write: Write, project_id: string): Promise<void> {
  const make = new SampleBuilder(write, project_id);
  const nodes = await make.securityGroup('nodes', 'The nodes of the Kubernetes cluster', [
    {
      description: 'The kubelet',
      port_range_min: 10250,
      port_range_max: 10250,
      remote_ip_prefix: '10.60.0.0/24',
    },
  ]);
  const network = await make.network('kubernetes', 'Nodes and load balancers', ['10.60.0.0/24']);
  await make.guest(network, 'node-1', ['10.60.0.11'], [nodes]);
  await make.guest(network, 'node-2', ['10.60.0.12'], [nodes]);
  const { id } = await createCluster(write, {
    project_id,
    name: 'prod-1',
    description: 'The services that have moved to Kubernetes',
    network,
    nodes: ['node-1', 'node-2'],
  });
  await applyToCluster(write, { id }, { files: [{ name: 'shop.yaml', content: MANIFESTS }] });
  const listeners = [{ port: 8883, node_port: 31883 }];
  await saveBalancer(write, { id }, { name: 'scanners', listeners, sources: ['203.0.113.64/26'] });
}
