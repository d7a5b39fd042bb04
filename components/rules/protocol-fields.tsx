'use client';

import { type ReactNode, useId, useState } from 'react';

import { TextField } from '@/components/ui/field';
import { Segmented } from '@/components/ui/toggles';
import { ICMP_TYPES } from '@/lib/policy/icmp-types';
import { PROTOCOL_NUMBERS } from '@/lib/policy/protocol';

import { type Editing, hintFor, Remarks } from './editing';

const OTHER = 'other';
const COMMON = [
  { value: 'tcp', label: 'TCP' },
  { value: 'udp', label: 'UDP' },
  { value: 'icmp', label: 'ICMP' },
  { value: 'any', label: 'Any' },
];
const ICMP_NAMES = [...new Set([...ICMP_TYPES[4].values(), ...ICMP_TYPES[6].values()])];

export function ProtocolFields(editing: Editing): ReactNode {
  const { form } = editing;
  const { protocol } = form.values;
  const listId = useId();
  // Remembered so that the text field stays while "udplite" is typed through "udp".
  const [typed, setTyped] = useState<string>();
  const isOther = protocol === typed || !COMMON.some(({ value }) => value === protocol);

  return (
    <div className="space-y-3">
      <Segmented
        label="Protocol"
        options={[...COMMON, { value: OTHER, label: 'Other' }]}
        value={isOther ? OTHER : protocol}
        onChange={(chosen) => {
          setTyped(undefined);
          form.set({ protocol: chosen === OTHER ? '' : chosen });
        }}
      />
      {isOther && (
        <div>
          <TextField
            label="Protocol name or number"
            placeholder="vrrp"
            hint={hintFor(editing, 'protocol', 'A name such as sctp, gre or vrrp, or 0 to 255.')}
            list={listId}
            mono
            {...form.field('protocol')}
            onChange={(text) => {
              setTyped(text);
              form.set({ protocol: text });
            }}
          />
          <datalist id={listId}>
            {[...PROTOCOL_NUMBERS].map(([name, number]) => (
              <option key={name} value={name} label={String(number)} />
            ))}
          </datalist>
        </div>
      )}
    </div>
  );
}

export function IcmpFields(editing: Editing): ReactNode {
  const { form } = editing;
  const listId = useId();
  return (
    <div>
      <div className="grid grid-cols-[2fr_1fr] gap-3">
        <TextField
          label="ICMP type"
          placeholder="Every type"
          hint={hintFor(editing, 'icmpType', 'A name such as echo-request, or a number.')}
          list={listId}
          mono
          {...form.field('icmpType')}
        />
        <TextField
          label="ICMP code"
          placeholder="Every code"
          hint={hintFor(editing, 'icmpCode', '')}
          inputMode="numeric"
          mono
          {...form.field('icmpCode')}
        />
      </div>
      <datalist id={listId}>
        {ICMP_NAMES.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Remarks {...editing} field="icmpType" />
    </div>
  );
}
