import { redirect } from 'next/navigation';

import { requireActor } from '@/app/_lib/session';
import { inProject } from '@/lib/auth/project-url';

export default async function AdminPage(): Promise<never> {
  redirect(inProject((await requireActor()).projectId, '/admin/projects'));
}
