import type { ReactNode } from 'react';

import { PageMissing } from '@/components/shell/page-missing';

export default function NotFound(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <PageMissing />
    </main>
  );
}
