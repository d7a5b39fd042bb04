'use client';

import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { Button } from '@/components/ui/button';
import { SelectField, TextField } from '@/components/ui/field';
import { Form } from '@/components/ui/navigation';
import type { QuestionField, ReadQuestion } from '@/lib/policy/who-can-reach';

const PROTOCOLS = ['tcp', 'udp', 'sctp'].map((value) => ({ value, label: value.toUpperCase() }));

interface QuestionFormProps {
  asked: Record<QuestionField, string>;
  problem: ReadQuestion['problem'];
}

export function QuestionForm({ asked, problem }: QuestionFormProps): ReactNode {
  const [typed, setTyped] = useState(asked);
  // Follows the address when it changes, without remounting, which would drop the focus.
  const [seen, setSeen] = useState(asked);
  if (JSON.stringify(seen) !== JSON.stringify(asked)) {
    setSeen(asked);
    setTyped(asked);
  }
  const bind = (name: QuestionField) => ({
    name,
    value: typed[name],
    error: problem?.field === name ? problem.message : undefined,
    onChange: (value: string) => setTyped({ ...typed, [name]: value }),
  });
  return (
    <Form
      action="/search"
      role="search"
      aria-label="Who can reach"
      className="mb-6 grid items-start gap-3 sm:grid-cols-[minmax(0,3fr)_7rem_minmax(0,2fr)_auto]"
    >
      <TextField label="Ports" placeholder="5432, 8000-8099, ssh" mono {...bind('ports')} />
      <SelectField label="Protocol" placeholder="Any" options={PROTOCOLS} {...bind('protocol')} />
      <TextField label="From address" placeholder="203.0.113.9" optional mono {...bind('source')} />
      <Button type="submit" variant="primary" className="sm:mt-6.5">
        <Search /> Search
      </Button>
    </Form>
  );
}
