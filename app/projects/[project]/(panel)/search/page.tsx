import { Radar } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ByInterface, BySource, NobodyReaches } from '@/components/search/answer';
import { QuestionForm } from '@/components/search/question-form';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { isOperator } from '@/lib/auth/permissions';
import { choiceParam, firstParam, parseTableQuery } from '@/lib/model/table-query';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { requireActor } from '@/lib/panel/session';
import { readQuestion } from '@/lib/policy/who-can-reach';
import { whoCanReach } from '@/lib/views/who-can-reach';

export const metadata: Metadata = { title: 'Who can reach' };

export default async function SearchPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const actor = await requireActor();
  const asked = {
    ports: firstParam(params, 'ports') ?? '',
    protocol: firstParam(params, 'protocol')?.toLowerCase() ?? '',
    source: firstParam(params, 'source') ?? '',
  };
  const { question, problem } = readQuestion(asked);
  const answer = question && (await loadPage((read) => whoCanReach(read, question)));
  const by = choiceParam(params, 'by', ['source', 'interface']);
  const View = by === 'source' ? BySource : ByInterface;
  const tab = (id: typeof by, count: number) => ({
    id,
    count,
    label: `By ${id}`,
    href: `?${new URLSearchParams({ ...asked, by: id })}`,
  });

  const scope = isOperator(actor) ? 'every project' : `project ${actor.projectName}`;
  return (
    <>
      <PageHeader
        title="Who can reach"
        description={`The sources that ingress rules admit to a port, in ${scope}. A sender's own egress rules are not counted.`}
      />
      <QuestionForm asked={asked} problem={'ports' in params ? problem : undefined} />
      {!answer && (
        <EmptyState icon={<Radar />} title="Ask about a port">
          Ranges, port groups, rules for all ports and interfaces with port security off or in
          monitor mode all count.
        </EmptyState>
      )}
      {answer?.interfaces.length === 0 && <NobodyReaches />}
      {answer && answer.interfaces.length > 0 && (
        <>
          <Tabs
            label="Answer"
            current={by}
            tabs={[
              tab('source', answer.sources.length),
              tab('interface', answer.interfaces.length),
            ]}
          />
          <View answer={answer} query={parseTableQuery(params, ['name'])} />
        </>
      )}
    </>
  );
}
