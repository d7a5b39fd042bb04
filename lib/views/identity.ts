import {
  type Credential,
  listAssignments,
  listCredentials,
  listProjects,
  listUsers,
  type Project,
  type RoleAssignment,
  type User,
} from '@/lib/identity';
import type { Read } from '@/lib/model/context';
import {
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';

export type ProjectRow = Project & {
  users: number;
  groups: number;
  rules: number;
  interfaces: number;
};
export type UserRow = User & { assignments: RoleAssignment[] };

/** Each sortable column's text, which the filter also searches. The first is the default order. */
type Keys<Row> = Record<string, (row: Row) => string>;

/** People and projects number in the thousands at most, so the server pages them in memory. */
function pageOf<Row>(rows: Row[], params: SearchParams, keys: Keys<Row>): Promise<TablePage<Row>> {
  const [first = '', ...others] = Object.keys(keys);
  const query = parseTableQuery(params, [first, ...others]);
  const wanted = query.q.toLowerCase();
  const sortText = (row: Row): string => keys[query.sort]?.(row) ?? '';
  const direction = query.order === 'asc' ? 1 : -1;
  const matching = rows
    .filter((row) => Object.values(keys).some((key) => key(row).toLowerCase().includes(wanted)))
    .sort((one, other) => direction * sortText(one).localeCompare(sortText(other), 'en'));
  return loadTablePage(query, matching.length, ({ skip, take }) =>
    matching.slice(skip, skip + take),
  );
}

export async function projectTable(
  read: Read,
  params: SearchParams,
): Promise<TablePage<ProjectRow>> {
  const page = await pageOf(await listProjects(read), params, {
    name: (row) => row.name,
    description: (row) => row.description,
  });
  const usage = await read.db.project.findMany({
    where: { id: { in: page.rows.map(({ id }) => id) } },
    select: {
      id: true,
      assignments: { select: { user_id: true } },
      _count: { select: { security_groups: true, rules: true, interfaces: true } },
    },
  });
  const rows = page.rows.flatMap((project) => {
    const found = usage.find(({ id }) => id === project.id);
    if (!found) return [];
    const { security_groups: groups, rules, interfaces } = found._count;
    const users = new Set(found.assignments.map(({ user_id }) => user_id)).size;
    return [{ ...project, users, groups, rules, interfaces }];
  });
  return { ...page, rows };
}

export async function userTable(read: Read, params: SearchParams): Promise<TablePage<UserRow>> {
  const page = await pageOf(await listUsers(read), params, {
    name: (row) => row.name,
    email: (row) => row.email,
    seen: (row) => row.last_sign_in_at ?? '',
  });
  const all = await listAssignments(read);
  const rows = page.rows.map((user) => ({
    ...user,
    assignments: all.filter(({ user_id }) => user_id === user.id),
  }));
  return { ...page, rows };
}

export async function assignmentTable(
  read: Read,
  params: SearchParams,
): Promise<TablePage<RoleAssignment>> {
  return pageOf(await listAssignments(read), params, {
    user: (row) => row.user.name,
    project: (row) => row.project.name,
    role: (row) => row.role,
  });
}

export async function credentialTable(
  read: Read,
  params: SearchParams,
): Promise<TablePage<Credential>> {
  return pageOf(await listCredentials(read), params, {
    name: (row) => row.name,
    owner: (row) => row.user_name,
    project: (row) => row.project_name,
    used: (row) => row.last_used_at ?? '',
  });
}
