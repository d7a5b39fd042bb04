import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { AssignmentsCard } from '@/components/identity/assignments';
import { DisabledBadge } from '@/components/identity/badges';
import { GrantRoleForm } from '@/components/identity/grant-role-form';
import { ProjectForm } from '@/components/identity/project-form';
import { QuotaCard } from '@/components/identity/quota-card';
import { QuotaForm } from '@/components/identity/quota-form';
import { PanelButton } from '@/components/ui/button';
import { Card, WithAside } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy';
import { PageHeader } from '@/components/ui/page-header';
import { Property, PropertyList } from '@/components/ui/property-list';
import { getProject, listAssignments, listUsers } from '@/lib/identity';
import { deleteProjectAction, resetQuotaAction } from '@/lib/panel/actions/admin';
import { idOfPage, loadPage, type ObjectPageProps } from '@/lib/panel/load-page';
import { getQuotaDetails } from '@/lib/resources/common/quotas';

export const metadata: Metadata = { title: 'Project' };

export default async function ProjectPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const { panel } = await props.searchParams;
  const { project, assignments, quota } = await loadPage(async (read) => ({
    project: await getProject(read, id),
    assignments: await listAssignments(read, { project_id: id }),
    quota: await getQuotaDetails(read, id),
  }));

  const actions = (
    <>
      <PanelButton panel="edit">Edit</PanelButton>
      <ConfirmAction
        title={`Delete ${project.name}?`}
        description="Its groups, rules, networks, shares, roles and credentials go too. A project that still has interfaces cannot be deleted."
        confirmLabel="Delete project"
        action={deleteProjectAction.bind(null, id)}
        success="Project deleted"
        thenGoTo="/admin/projects"
      >
        Delete
      </ConfirmAction>
    </>
  );
  const quotaActions = (
    <>
      <ConfirmAction
        button={{ variant: 'ghost', size: 'sm' }}
        title="Return to the default limits?"
        description="Nothing is removed, even where the project holds more than the default."
        confirmLabel="Reset quota"
        danger={false}
        action={resetQuotaAction.bind(null, id)}
        success="Quota reset"
      >
        Reset
      </ConfirmAction>
      <PanelButton panel="quota" size="sm">
        Edit quota
      </PanelButton>
    </>
  );
  const details = (
    <Card title="Details">
      <PropertyList>
        <Property label="ID">
          <Copyable text={id} label="project ID" />
        </Property>
        <Property label="State">
          {project.enabled ? 'Enabled' : 'Nobody can enter. Its rules stay enforced.'}
        </Property>
      </PropertyList>
    </Card>
  );
  return (
    <>
      <PageHeader
        title={project.name}
        description={project.description}
        parent={{ href: '/admin/projects', label: 'Projects' }}
        badges={<DisabledBadge enabled={project.enabled} />}
        actions={actions}
      />
      <WithAside aside={details}>
        <AssignmentsCard of="Project" assignments={assignments} />
        <QuotaCard quota={quota} actions={quotaActions} />
      </WithAside>
      {panel === 'edit' && <ProjectForm project={project} />}
      {panel === 'quota' && <QuotaForm project={project} quota={quota} />}
      {panel === 'grant' && (
        <GrantRoleForm users={await loadPage(listUsers)} projects={[project]} />
      )}
    </>
  );
}
