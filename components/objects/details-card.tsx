import { History } from 'lucide-react';
import type { ReactNode } from 'react';

import { historyHref } from '@/components/links/history-href';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy';
import { Property, PropertyList } from '@/components/ui/property-list';
import { RelativeTime } from '@/components/ui/relative-time';

interface DetailsCardProps {
  object: { id: string; created_at: Date | string; updated_at: Date | string };
  projectName: string;
  /** More `Property` rows, which come first. */
  children?: ReactNode;
}

export function DetailsCard({ object, projectName, children }: DetailsCardProps): ReactNode {
  const history = (
    <ButtonLink href={historyHref(object.id)} size="sm" variant="ghost">
      <History /> History
    </ButtonLink>
  );
  return (
    <Card title="Details" actions={history}>
      <PropertyList>
        {children}
        <Property label="Project">{projectName}</Property>
        <Property label="Created">
          <RelativeTime date={object.created_at} />
        </Property>
        <Property label="Changed">
          <RelativeTime date={object.updated_at} />
        </Property>
        <Property label="ID">
          <Copyable text={object.id} label="ID" />
        </Property>
      </PropertyList>
    </Card>
  );
}
