import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';

import { DownloadLink } from './download-link';

const COMMANDS = [
  { from: 'OpenStack, every group', command: 'GET /v2.0/security-groups' },
  { from: 'OpenStack, one group', command: 'openstack security group show NAME -f json' },
  { from: 'OpenStack, rules only', command: 'openstack security group rule list -f json' },
  { from: 'AWS', command: 'aws ec2 describe-security-groups' },
  { from: 'AWS, rules only', command: 'aws ec2 describe-security-group-rules' },
];

const ROW = 'grid items-center gap-x-4 px-4 py-2 sm:grid-cols-[11rem_1fr]';

export function SourcesCard(): ReactNode {
  return (
    <Card title="Where to get a file" flush>
      <dl className="divide-y">
        {COMMANDS.map(({ from, command }) => (
          <div key={from} className={ROW}>
            <dt className="text-muted">{from}</dt>
            <dd className="font-mono text-xs wrap-anywhere">{command}</dd>
          </div>
        ))}
        <div className={ROW}>
          <dt className="text-muted">A spreadsheet</dt>
          <dd>
            <DownloadLink path="/import/template">Download the template</DownloadLink>
          </dd>
        </div>
      </dl>
    </Card>
  );
}
