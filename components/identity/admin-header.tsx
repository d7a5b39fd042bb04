import type { ReactNode } from 'react';

import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';

const TABS = [
  { id: 'projects', label: 'Projects', href: '/admin/projects' },
  { id: 'users', label: 'Users', href: '/admin/users' },
  { id: 'roles', label: 'Roles', href: '/admin/roles' },
  { id: 'credentials', label: 'Credentials', href: '/admin/credentials' },
] as const;

interface AdminHeaderProps {
  tab: (typeof TABS)[number]['id'];
  actions?: ReactNode;
}

export function AdminHeader({ tab, actions }: AdminHeaderProps): ReactNode {
  return (
    <>
      <PageHeader
        title="Admin"
        description="Who may do what, and where. A change applies to the very next request."
        actions={actions}
      />
      <Tabs label="Admin" tabs={TABS} current={tab} />
    </>
  );
}
