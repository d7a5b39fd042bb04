import { redirectInProject } from '@/app/_lib/load-page';

export default function AdminPage(): Promise<never> {
  return redirectInProject('/admin/projects');
}
