'use client';

import type { ReactNode } from 'react';

import { PageFailed } from '@/components/shell/page-failed';

export function RootError({ retry }: { retry: () => void }): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <PageFailed retry={retry} />
    </main>
  );
}
