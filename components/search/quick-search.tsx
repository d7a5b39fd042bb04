import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

import { Form } from '@/components/ui/navigation';

export function QuickSearch(): ReactNode {
  return (
    <Form
      action="/search"
      role="search"
      aria-label="Who can reach"
      className="relative w-72 max-w-full"
    >
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-faint" />
      <input
        type="search"
        name="ports"
        aria-label="Who can reach a port?"
        placeholder="Who can reach a port? 5432, ssh"
        autoComplete="off"
        className="control pl-8"
      />
    </Form>
  );
}
