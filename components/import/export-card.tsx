import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';

import { DownloadLink } from './download-link';

const EXPORTS = [
  {
    format: 'yaml',
    label: 'Manifests (YAML)',
    use: 'Every group and share of this project, to keep in git and give to portcullis apply.',
  },
  {
    format: 'csv',
    label: 'Rules (CSV)',
    use: 'A row for each rule, with ports and addresses spelled out. It can be imported again.',
  },
];

export function ExportCard({ withPolicies }: { withPolicies: boolean }): ReactNode {
  return (
    <Card title="Export">
      <ul className="space-y-3">
        {EXPORTS.map(({ format, label, use }) => (
          <li key={format}>
            <DownloadLink path="/export" query={{ format }}>
              {label}
            </DownloadLink>
            <p className="text-xs text-faint">{use}</p>
          </li>
        ))}
        {withPolicies && (
          <li>
            <DownloadLink path="/export/operator-policies">Operator policies (YAML)</DownloadLink>
            <p className="text-xs text-faint">
              Those of all projects, in the order in which they are tried.
            </p>
          </li>
        )}
      </ul>
    </Card>
  );
}
