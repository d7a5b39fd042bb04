import { redirectInProject } from '@/lib/panel/load-page';

export default function AdminPage(): Promise<never> {
  return redirectInProject('/admin/projects');
}
