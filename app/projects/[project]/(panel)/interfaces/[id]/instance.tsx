import type { ReactNode } from 'react';

import { InstanceCard } from '@/components/instances/instance-card';
import { InstancePanel } from '@/components/instances/instance-panel';
import { loadPage } from '@/lib/panel/load-page';
import { getInstance, getUserData, userDataDenial } from '@/lib/resources/instances/read';

interface InstanceSectionProps {
  id: string;
  projectId: string;
  isServed: boolean;
  isEditing: boolean;
  denial: string | undefined;
}

/** The user data is sent to the browser only while a member has the editor open. */
export async function InstanceSection(props: InstanceSectionProps): Promise<ReactNode> {
  const { id, projectId, isServed, isEditing, denial } = props;
  const { instance, userData } = await loadPage(async (read) => ({
    instance: await getInstance(read, id),
    userData:
      isEditing && !userDataDenial(read.actor, projectId) ? await getUserData(read, id) : null,
  }));
  return (
    <>
      <InstanceCard instance={instance} isServed={isServed} disabledReason={denial} />
      {isEditing && (
        <InstancePanel instance={instance} userData={userData} disabledReason={denial} />
      )}
    </>
  );
}
