'use client';

import { type FormEvent, type ReactNode, useId, useState, useTransition } from 'react';

import { Button } from '@/components/ui/button';
import { type Bound, SelectField, TextField } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { portProtocol, protocolNumber } from '@/lib/policy/protocol';
import { isIcmp } from '@/lib/policy/rule-form/read-service';
import type { ExplainForm, ExplainView } from '@/lib/views/explain';

const PROTOCOLS = ['tcp', 'udp', 'icmp', 'sctp'];
const FAMILIES = [
  { value: '', label: 'Automatic' },
  { value: 'IPv4', label: 'IPv4' },
  { value: 'IPv6', label: 'IPv6' },
];

export function QuestionForm({
  form: asked,
  choices,
  errors,
}: Omit<ExplainView, 'explanation'>): ReactNode {
  const router = useRouter();
  const listId = useId();
  const [isPending, startAsking] = useTransition();
  // A draft belongs to the question it was typed over, so Back and Forward show their own.
  const askedKey = JSON.stringify(asked);
  const [draft, setDraft] = useState({ askedKey, values: asked });
  if (draft.askedKey !== askedKey) setDraft({ askedKey, values: asked });
  const { values } = draft;

  const change = (changes: Partial<ExplainForm>): void =>
    setDraft({ askedKey, values: { ...values, ...changes } });
  const field = (name: keyof ExplainForm): Bound<string> & { error?: string } => ({
    name,
    value: values[name],
    error: values[name] === asked[name] ? errors[name] : undefined,
    onChange: (value) => change({ [name]: value }),
  });

  const protocol = protocolNumber(values.protocol.trim().toLowerCase());
  const hasPort = protocol === undefined || portProtocol(protocol) !== undefined;
  const hasIcmp = isIcmp(protocol);

  function ask(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const shown = [...new FormData(event.currentTarget)].map(([name, value]) => [
      name,
      String(value),
    ]);
    const query = new URLSearchParams(
      shown.filter(([name, value]) => value || name === 'protocol'),
    );
    startAsking(() => {
      if (`?${query}` === location.search) router.refresh();
      else router.push(`/explain?${query}`, { scroll: false });
    });
  }

  const end = { list: `${listId}-ends`, placeholder: 'Interface or address', mono: true };
  return (
    <form
      aria-label="Question"
      onSubmit={ask}
      className="flex flex-wrap items-start gap-3 rounded-lg border bg-surface p-4"
    >
      <div className="grid grow-3 basis-96 grid-cols-1 gap-3 sm:grid-cols-2">
        <TextField label="From" {...end} {...field('from')} />
        <TextField label="To" {...end} {...field('to')} />
      </div>
      <div className="grid grow-2 basis-96 grid-cols-2 gap-3 sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none">
        <TextField label="Protocol" mono list={`${listId}-protocols`} {...field('protocol')} />
        {hasPort && <TextField label="Port" mono placeholder="443 or ssh" {...field('port')} />}
        {hasIcmp && (
          <TextField label="Type" mono placeholder="echo-request" {...field('icmp_type')} />
        )}
        {hasIcmp && <TextField label="Code" mono placeholder="0" {...field('icmp_code')} />}
        <SelectField label="Family" options={FAMILIES} {...field('ethertype')} />
      </div>
      <Button
        type="submit"
        variant="primary"
        pending={isPending}
        className="max-sm:w-full sm:mt-[1.625rem]"
      >
        Explain
      </Button>
      <datalist id={end.list}>
        {choices.map(({ id, reference, addresses }) => (
          <option key={id} value={reference} label={addresses} />
        ))}
      </datalist>
      <datalist id={`${listId}-protocols`}>
        {PROTOCOLS.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </form>
  );
}
