import type { ReactNode } from 'react';

import { Link } from '@/components/ui/link';

/** Opens beside the page, so that what was typed into it stays. Any page leads to the sign-in form. */
export function SignInLink(): ReactNode {
  return (
    <Link href="/" target="_blank" className="text-ink underline underline-offset-3">
      sign in again in a new tab
    </Link>
  );
}
