import { PASSWORD } from '../../support/client';
import { formOf } from '../caller';
import { action, ANYONE, OPERATORS, OWNERS, page, PROJECT, route, SIGNED_IN } from '../table';
import { type Side, uniqueName, type World } from '../world';

const HELD_ROLES = '/v3/projects/:project_id/users/:user_id/roles';
const CREDENTIALS = '/v3/users/:user_id/application_credentials';
const EDIT = { description: 'edited' };
const SAME_PASSWORD = { original_password: PASSWORD, password: PASSWORD };

export async function furnish(side: Side) {
  side.has.credential = await makeCredential(side);
}

async function makeCredential({ member, userId, secret }: Side) {
  const { application_credential } = await member.ok(
    'POST',
    CREDENTIALS.replace(':user_id', userId),
    { application_credential: { name: `${secret}-${uniqueName()}` } },
  );
  return application_credential;
}

async function spare({ admin }: World, kind: 'user' | 'project'): Promise<string> {
  return (await admin.ok('POST', `/v3/${kind}s`, { [kind]: { name: uniqueName() } }))[kind].id;
}

async function assignment(world: World) {
  return { project_id: world.home.projectId, user_id: await spare(world, 'user'), role: 'reader' };
}

async function granted(world: World) {
  const given = await assignment(world);
  await world.admin.ok(
    'PUT',
    `/v3/projects/${given.project_id}/users/${given.user_id}/roles/reader`,
  );
  return given;
}

/** A second token of the member's, exchanged for the first. */
async function memberToken({ home }: World) {
  const identity = { methods: ['token'], token: { id: home.member.token } };
  const { headers } = await home.member.call('POST', '/v3/auth/tokens', { auth: { identity } });
  return { headers: { 'x-subject-token': headers.get('x-subject-token')! } };
}

async function memberSession({ home, ledger }: World) {
  const [{ id }] = await ledger.query('SELECT id FROM browser_sessions WHERE user_id = $1', [
    home.userId,
  ]);
  return [id];
}

const member = ({ home }: World) => ({
  id: home.userId,
  user_id: home.userId,
  project_id: home.projectId,
  role_id: 'member',
});

function directoryRows(kind: 'user' | 'project', noun: string) {
  const path = `/v3/${kind}s`;
  const homeId = ({ home }: World) => (kind === 'user' ? home.userId : home.projectId);
  return [
    route(`GET ${path}`, OPERATORS),
    route(`POST ${path}`, OPERATORS, () => ({ body: { [kind]: { name: uniqueName() } } })),
    route(`GET ${path}/:id`, kind === 'user' ? OWNERS : PROJECT, (world) => ({
      id: homeId(world),
    })),
    route(`PATCH ${path}/:id`, OPERATORS, (world) => ({
      id: homeId(world),
      body: { [kind]: EDIT },
    })),
    route(`DELETE ${path}/:id`, OPERATORS, async (world) => ({ id: await spare(world, kind) })),
    action(`create${noun}Action`, OPERATORS, () => [
      { name: uniqueName() },
      ...(kind === 'user' ? [undefined] : []),
    ]),
    action(`update${noun}Action`, OPERATORS, (world) => [homeId(world), EDIT]),
    action(`delete${noun}Action`, OPERATORS, async (world) => [await spare(world, kind)]),
    ...page(`/admin/${kind}s`, OPERATORS),
    ...page(`/admin/${kind}s/[id]`, OPERATORS, (world) => ({ id: homeId(world) })),
  ];
}

export const rows = [
  route('GET /v3', ANYONE),
  ['auth/catalog', 'auth/projects', 'domains', 'roles'].map((path) =>
    route(`GET /v3/${path}`, SIGNED_IN),
  ),
  route('GET /v3/domains/:id', SIGNED_IN, () => ({ id: 'default' })),
  route('GET /v3/roles/:role_id', SIGNED_IN, member),

  route(
    'POST /v3/auth/tokens',
    PROJECT,
    ({ home }, { client }) => ({
      body: {
        auth: {
          identity: { methods: ['token'], token: { id: client.token ?? 'none' } },
          scope: { project: { id: home.projectId } },
        },
      },
    }),
    { refusal: 'sent to sign in' },
  ),
  route('GET /v3/auth/tokens', OWNERS, memberToken),
  route('DELETE /v3/auth/tokens', OWNERS, memberToken),

  directoryRows('project', 'Project'),
  directoryRows('user', 'User'),
  route('GET /v3/users/:user_id/projects', OWNERS, member),

  route('GET /v3/role_assignments', OPERATORS),
  route(`GET ${HELD_ROLES}`, OWNERS, member),
  route(`GET ${HELD_ROLES}/:role_id`, OWNERS, member),
  route(`PUT ${HELD_ROLES}/:role_id`, OPERATORS, async (world) => ({
    ...(await assignment(world)),
    role_id: 'reader',
  })),
  route(`DELETE ${HELD_ROLES}/:role_id`, OPERATORS, async (world) => ({
    ...(await granted(world)),
    role_id: 'reader',
  })),
  action('grantRoleAction', OPERATORS, async (world) => [await assignment(world)]),
  action('revokeRoleAction', OPERATORS, async (world) => [await granted(world)]),

  route(`GET ${CREDENTIALS}`, OWNERS, member),
  route(`POST ${CREDENTIALS}`, ['member'], ({ home }) => ({
    user_id: home.userId,
    body: { application_credential: { name: uniqueName() } },
  })),
  route(`GET ${CREDENTIALS}/:id`, OWNERS, ({ home }) => home.has.credential),
  route(`DELETE ${CREDENTIALS}/:id`, OWNERS, ({ home }, { role }) =>
    OWNERS.includes(role) ? makeCredential(home) : home.has.credential,
  ),
  action('createCredentialAction', SIGNED_IN, () => [{ name: uniqueName() }]),
  action('deleteCredentialAction', OWNERS, async ({ home }, { role }) => [
    home.userId,
    (OWNERS.includes(role) ? await makeCredential(home) : home.has.credential).id,
  ]),

  route(
    'POST /v3/users/:id/password',
    ['member'],
    ({ home }) => ({ id: home.userId, body: { user: SAME_PASSWORD } }),
    { signsOut: true },
  ),
  action('changePasswordAction', SIGNED_IN, () => [SAME_PASSWORD], { signsOut: true }),
  action('revokeSessionAction', ['member'], memberSession, { signsOut: true }),
  action('chooseProjectAction', SIGNED_IN),
  action('signOutAction', ANYONE, undefined, { signsOut: true, success: 'sent to sign in' }),
  // Every caller got its session from this action. Without a password it only shows the form again.
  action('passwordSignInAction', ANYONE, () => [{}, formOf({ name: 'admin', password: '' })]),
  // Outside the demo, and with no provider, these let nobody in.
  action('demoSignInAction', ANYONE, () => ['admin'], { success: 'refused' }),
  action('oidcSignInAction', ANYONE, undefined, { success: 'sent to sign in' }),

  page('/sign-in', ANYONE),
  page('/[[...path]]', SIGNED_IN, () => ({ path: '/' })),
  page('/[[...path]]', SIGNED_IN, ({ home }) => ({ path: `/interfaces/${home.has.port.id}` })),
  page('/api/auth/[...nextauth]', ANYONE, () => ({ nextauth: 'session' })),
  page('/account', SIGNED_IN),
  page('/admin', SIGNED_IN),
  page('/admin/roles', OPERATORS),
  page('/admin/credentials', OPERATORS),
];
