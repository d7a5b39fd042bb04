'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

import { useActor } from '@/components/session/actor';
import { SignInLink } from '@/components/session/sign-in-link';
import { useDatabaseAway } from '@/components/session/use-database-away';
import type { BackendHealth } from '@/lib/backends/types';

import { useLiveHealth } from './live-status';

interface HealthBannerProps {
  initial: BackendHealth;
  labProblem: string | undefined;
}

export function HealthBanner({ initial, labProblem }: HealthBannerProps): ReactNode {
  const { projectName } = useActor();
  const { health, loss } = useLiveHealth(initial);
  const isDatabaseAway = useDatabaseAway(loss === 'no answer');
  return (
    <div role="status" aria-label="Backend health">
      {loss === 'no role' && (
        <Banner>
          You no longer have a role in {projectName}. This page is out of date, and nothing can be
          saved from it. Ask an operator for a role, or choose another project.
        </Banner>
      )}
      {loss === 'signed out' && (
        <Banner>
          Your session has ended. This page is out of date, and nothing can be saved from it until
          you <SignInLink />.
        </Banner>
      )}
      {loss === 'no answer' && (
        <Banner>
          {isDatabaseAway
            ? 'The database cannot be reached. The switches keep the rules they have.'
            : 'Live status is lost. The server is not answering.'}{' '}
          Statuses are unknown until it is back.
        </Banner>
      )}
      {(health.problem || labProblem) && (
        <Banner>
          {health.problem} {labProblem}
        </Banner>
      )}
    </div>
  );
}

function Banner({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-2.5 border-b border-warn/25 bg-warn/10 px-4 py-2 sm:px-8">
      <TriangleAlert className="mt-[3px] text-warn" />
      <p className="font-medium wrap-anywhere">{children}</p>
    </div>
  );
}
