'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useProjectId } from '@/components/session/actor';
import { apiUrl } from '@/components/session/project-api';
import { buttonClasses } from '@/components/ui/button';
import { FilterInput, FilterSelect } from '@/components/ui/table-controls';
import { VERDICT_LABELS } from '@/lib/formats/traffic-wording';
import { VERDICTS } from '@/lib/policy/traffic/conversation';
import type { TrafficView } from '@/lib/views/traffic';

const PERIODS = [
  { value: '15m', label: 'Last 15 minutes' },
  { value: '1h', label: 'Last hour' },
  { value: '7d', label: 'Last 7 days' },
  { value: '30d', label: 'Last 30 days' },
];

export function TrafficFilters({
  form,
  choices,
}: Pick<TrafficView, 'form' | 'choices'>): ReactNode {
  const verdicts = VERDICTS.map((value) => ({ value, label: VERDICT_LABELS[value] }));
  return (
    <div role="search" aria-label="Traffic" className="flex flex-wrap items-center gap-2">
      <FilterSelect
        name="verdict"
        label="Verdict"
        all="Every verdict"
        value={form.verdict}
        options={verdicts}
      />
      <FilterSelect
        name="security_group_id"
        label="Group"
        all="Every group"
        value={form.security_group_id}
        options={choices.groups}
      />
      <FilterSelect
        name="interface_id"
        label="Interface"
        all="Every interface"
        value={form.interface_id}
        options={choices.interfaces}
      />
      <FilterInput name="port" label="Port" applied={form.port} isNarrow />
      <FilterInput name="remote_ip" label="Peer address" applied={form.remote_ip} isNarrow />
      <FilterSelect
        name="since"
        label="Period"
        all="Last 24 hours"
        value={form.since}
        options={PERIODS}
      />
    </div>
  );
}

export function CsvLink({ query }: Pick<TrafficView, 'query'>): ReactNode {
  const projectId = useProjectId();
  return (
    <a
      href={apiUrl(projectId, '/traffic', { ...query, format: 'csv' })}
      download
      className={buttonClasses({})}
    >
      <Download /> Export CSV
    </a>
  );
}
