import { Route } from 'lucide-react';
import type { Metadata } from 'next';
import { type ReactNode, Suspense } from 'react';

import { CheckCard } from '@/components/explain/check-card';
import { QuestionForm } from '@/components/explain/question-form';
import { SendPacket } from '@/components/explain/send-packet';
import { AskingSwitch, SwitchVerdict } from '@/components/explain/switch-verdict';
import { VerdictBanner } from '@/components/explain/verdict-banner';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import type { Actor } from '@/lib/auth/permissions';
import { askSwitch } from '@/lib/explain/ask-switch';
import type { Check, Explanation } from '@/lib/explain/explain';
import { guestPacketOf } from '@/lib/explain/send-packet';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { currentRuntime } from '@/lib/runtime';
import { viewExplain } from '@/lib/views/explain';

export const metadata: Metadata = { title: 'Explain' };

export default async function ExplainPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const { actor, explanation, ...question } = await loadPage(async (read) => ({
    actor: read.actor,
    ...(await viewExplain(read, params)),
  }));
  return (
    <>
      <PageHeader title="Explain" description="Can this talk to that, and why?" />
      <div className="space-y-5">
        <QuestionForm {...question} />
        {explanation ? (
          <Answer key={JSON.stringify(question.form)} actor={actor} explanation={explanation} />
        ) : (
          <EmptyState title="Ask about one packet" icon={<Route />}>
            You get the verdict, the rules behind it, and what the switch itself would do. Asking
            sends no traffic.
          </EmptyState>
        )}
      </div>
    </>
  );
}

function Answer({ actor, explanation }: { actor: Actor; explanation: Explanation }): ReactNode {
  const { checks, question } = explanation;
  const packet = guestPacketOf(explanation);
  return (
    <>
      <VerdictBanner explanation={explanation}>
        {currentRuntime().settings.demo?.sendPacket && (
          <SendPacket question={question} disabledReason={packet.ok ? undefined : packet.message} />
        )}
      </VerdictBanner>
      <div className="grid grid-cols-1 gap-5 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
        {checks.map((check) => (
          <CheckCard key={check.party.id} actor={actor} check={check}>
            <Suspense fallback={<AskingSwitch />}>
              <Traced actor={actor} check={check} />
            </Suspense>
          </CheckCard>
        ))}
      </div>
    </>
  );
}

async function Traced({ actor, check }: { actor: Actor; check: Check }): Promise<ReactNode> {
  return <SwitchVerdict answer={await askSwitch(currentRuntime(), actor, check)} />;
}
