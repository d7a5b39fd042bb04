'use client';

import { type ReactNode, useState } from 'react';

import { FormDialog } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SelectField, TextField } from '@/components/ui/field';
import { Link } from '@/components/ui/link';
import { Property, PropertyList } from '@/components/ui/property-list';
import { VNIC_TYPES } from '@/lib/binding/model';
import { placeInterfaceAction } from '@/lib/panel/actions/hosts';
import type { InterfacePlace } from '@/lib/views/hosts';

type Props = NonNullable<InterfacePlace['host']> & {
  id: string;
  revision: number;
  vnicType: string;
};

export function InterfaceHostCard(props: Props): ReactNode {
  const { id, name, placement } = props;
  const [isOpen, setOpen] = useState(false);
  const change = (
    <Button variant="ghost" size="sm" onClick={() => setOpen(true)}>
      Change <span className="sr-only">host</span>
    </Button>
  );
  return (
    <Card title="Host" actions={change}>
      {placement ? (
        <PropertyList>
          {placement.isRackSwitch && <Property label="Host">{name}</Property>}
          <Property label={placement.isRackSwitch ? 'Switch' : 'Host'}>
            <Link href={`/hosts/${placement.hostId}`} className="link">
              {placement.hostName}
            </Link>
          </Property>
          <Property label="Bridge">
            <span className="font-mono">{placement.bridge}</span>
          </Property>
          <Property label="Sent as">
            <Link href={`/port-security/${id}`} className="link">
              PortSecurity
            </Link>
          </Property>
        </PropertyList>
      ) : (
        <p className="wrap-anywhere text-muted">
          {name ||
            (props.vnicType === 'normal' ? 'None, so any OVN chassis can take it.' : 'None.')}
        </p>
      )}
      {isOpen && <HostDialog {...props} onClose={() => setOpen(false)} />}
    </Card>
  );
}

function HostDialog({
  id,
  name,
  revision,
  vnicType,
  onClose,
}: Props & { onClose: () => void }): ReactNode {
  const form = useForm({
    initial: { host: name, type: vnicType },
    revision,
    aliases: { 'binding:host_id': 'host' },
    submit: ({ host, type }, context, seen) =>
      placeInterfaceAction(
        { id, revision: seen },
        host.trim(),
        type === vnicType ? undefined : type,
        context,
      ),
    success: 'Host changed',
  });
  return (
    <FormDialog
      form={form}
      title="Change the host"
      description="It is bound afresh. If no driver there can enforce its policy, it is left with no port."
      submitLabel="Save"
      onClose={onClose}
    >
      <TextField
        label="Host name"
        mono
        optional
        hint="A chassis, or a host with an agent. With none, any OVN chassis can take a normal interface."
        {...form.field('host')}
      />
      <SelectField
        label="vNIC type"
        hint="All but normal hand the guest a part of an SR-IOV NIC."
        options={VNIC_TYPES.map((value) => ({ value, label: value }))}
        {...form.field('type')}
      />
    </FormDialog>
  );
}
