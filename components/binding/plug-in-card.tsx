import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code-block';
import { libvirtSnippet, vsctlCommand } from '@/lib/binding/plug-in';
import type { Interface } from '@/lib/model/schemas/interfaces';
import type { BindingReport } from '@/lib/resources/interfaces/read-binding';

interface PlugInCardProps {
  stored: Interface;
  binding: BindingReport;
}

/** Shown to operators, and only for an interface that has a port. */
export function PlugInCard({ stored, binding }: PlugInCardProps): ReactNode {
  const { state, vnic_type, placement } = binding;
  if (!placement || (state !== 'bound' && placement.bridge === null)) return null;
  const { host, rack_switch, vif_type } = placement;
  const socket = {
    ...placement,
    interfaceId: stored.id,
    mac: stored.mac_address,
    vnicType: vnic_type,
    vifType: vif_type ?? 'ovs',
  };
  const command = vsctlCommand(socket);
  return (
    <Card title="Plug a VM in" description={host ? `On ${host}` : 'On any OVN chassis'}>
      <div className="space-y-2">
        <p className="text-muted">In libvirt&apos;s domain XML:</p>
        <CodeBlock label="libvirt XML" code={libvirtSnippet(socket)} />
        {command && (
          <>
            <p className="pt-2 text-muted">
              {rack_switch
                ? `And first, on ${rack_switch}, for the port that its frames arrive on. Until then nothing filters it:`
                : 'Or, for a TAP that you made yourself:'}
            </p>
            <CodeBlock label="ovs-vsctl command" code={command} />
          </>
        )}
      </div>
    </Card>
  );
}
