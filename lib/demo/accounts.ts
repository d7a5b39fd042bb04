import type { Role } from '@/lib/auth/permissions';
import type { DemoAccount } from '@/lib/model/settings';

export interface SampleAccount extends DemoAccount {
  project: 'admin' | 'storefront' | 'payments';
  role: Role;
}

/** They have no passwords: only the demo's buttons sign them in. */
export const DEMO_ACCOUNTS: readonly SampleAccount[] = [
  {
    userName: 'storefront-member',
    title: 'Storefront member',
    summary: 'Edits the groups of a web, app and database tier.',
    project: 'storefront',
    role: 'member',
  },
  {
    userName: 'payments-member',
    title: 'Payments member',
    summary: 'Works in a second project, and uses what others share.',
    project: 'payments',
    role: 'member',
  },
  {
    userName: 'storefront-reader',
    title: 'Storefront reader',
    summary: 'Sees the storefront project, and changes nothing.',
    project: 'storefront',
    role: 'reader',
  },
  {
    userName: 'operator',
    title: 'Operator',
    summary: 'Runs the installation, and reaches every project.',
    project: 'admin',
    role: 'admin',
  },
];
