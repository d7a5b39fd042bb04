'use client';

import { Plus, X } from 'lucide-react';
import { type ReactNode, useId } from 'react';

import type { Form } from '@/components/form/use-form';
import { Button } from '@/components/ui/button';
import { type Bound, FieldNote, ListField, TextField } from '@/components/ui/field';
import { Segmented, SwitchField } from '@/components/ui/toggles';

import { ALL_PORTS, ANYWHERE, type ManifestValues, type RuleValues } from './manifest-form';

const FATES = [
  { value: 'drop', label: 'Drop' },
  { value: 'allow', label: 'Allow' },
] as const;

const PARTS = [
  ['proto', 'protocol', 'tcp'],
  ['ports', 'ports', `22, 80, or ${ALL_PORTS}`],
  ['remotes', 'addresses', `10.0.0.0/8, or ${ANYWHERE}`],
] as const;

export function ManifestFields({ field }: Pick<Form<ManifestValues>, 'field'>): ReactNode {
  return (
    <>
      <TextField label="Name" mono placeholder="web-01-nic0" {...field('name')} />
      <div className="grid grid-cols-2 gap-3">
        <TextField label="TAP" mono placeholder="tap1a2b3c4d" {...field('tap')} />
        <TextField label="Bridge" mono placeholder="br-vms" {...field('bridge')} />
      </div>
      <TextField label="MAC" mono placeholder="52:54:00:ab:cd:ef" {...field('allowedMac')} />
      <ListField
        label="Addresses"
        hint="The guest can send from these and no others."
        {...field('addresses')}
      />
      <SwitchField
        label="DHCP client only"
        hint="Drops its DHCP replies and router advertisements."
        {...field('dhcpClientOnly')}
      />
      <SwitchField label="Admit all ICMP" {...field('allowIcmp')} />
      <RulesField label="Ingress" {...field('ingress')} />
      <Segmented label="Other incoming connections" options={FATES} {...field('defaultIngress')} />
      <RulesField label="Egress" {...field('egress')} />
      <Segmented label="Other outgoing connections" options={FATES} {...field('defaultEgress')} />
    </>
  );
}

function RulesField({
  label,
  value,
  onChange,
  error,
}: Bound<RuleValues[]> & { label: string; error?: string }): ReactNode {
  const noteId = useId();
  const add = () => onChange([...value, { proto: 'tcp', ports: '', remotes: '', rest: {} }]);
  return (
    <fieldset className="min-w-0 space-y-1.5" aria-describedby={noteId}>
      <legend className="mb-1.5 font-medium">{label} rules</legend>
      {value.map((rule, index) => (
        <div
          key={index}
          className="grid grid-cols-[4rem_minmax(0,2fr)_minmax(0,3fr)_auto] items-center gap-1.5"
        >
          {PARTS.map(([part, name, placeholder]) => (
            <input
              key={part}
              aria-label={`${label} rule ${index + 1} ${name}`}
              className="control font-mono"
              placeholder={placeholder}
              spellCheck={false}
              value={rule[part]}
              onChange={({ target }) =>
                onChange(value.with(index, { ...rule, [part]: target.value }))
              }
            />
          ))}
          <Button
            variant="ghost"
            size="icon-sm"
            aria-label={`Remove ${label.toLowerCase()} rule ${index + 1}`}
            onClick={() => onChange(value.toSpliced(index, 1))}
          >
            <X />
          </Button>
          {Object.keys(rule.rest).length > 0 && (
            <p className="col-span-full text-xs text-faint">
              Also set in YAML: {Object.keys(rule.rest).join(', ')}
            </p>
          )}
        </div>
      ))}
      <Button size="sm" onClick={add}>
        <Plus />
        Add {label.toLowerCase()} rule
      </Button>
      <FieldNote id={noteId} error={error} />
    </fieldset>
  );
}
