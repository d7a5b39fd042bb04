import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ConnectionsTable } from '@/components/traffic/connections-table';
import { CsvLink, TrafficFilters } from '@/components/traffic/filters';
import { GapsNotice } from '@/components/traffic/gaps-notice';
import { LiveCard } from '@/components/traffic/live-card';
import { TalkMap } from '@/components/traffic/talk-map';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { viewTraffic } from '@/lib/views/traffic';

export const metadata: Metadata = { title: 'Traffic' };

export default async function TrafficPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const { found, query, isNewest, ...filters } = await loadPage((read) =>
    viewTraffic(read, params),
  );
  return (
    <>
      <PageHeader
        title="Traffic"
        description="The connections that the switches allowed and dropped."
        actions={<CsvLink query={query} />}
      />
      <div className="space-y-5">
        <TrafficFilters {...filters} />
        {'problem' in found ? (
          <Notice tone="danger">{found.problem}</Notice>
        ) : (
          <>
            <GapsNotice {...found} />
            <TalkMap {...found.map} />
            <LiveCard isNewest={isNewest} nextCursor={found.next_cursor}>
              <ConnectionsTable rows={found.traffic} hasGaps={found.gaps.length > 0} />
            </LiveCard>
          </>
        )}
      </div>
    </>
  );
}
