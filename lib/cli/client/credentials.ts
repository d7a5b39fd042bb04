import { type CloudSettings, type Environment, readCloud } from './clouds-file';

export interface Credentials {
  /** The server's address, without `/v3` or a trailing slash. */
  url: string;
  /** A file of certificates to trust. */
  caFile?: string;
  /** The `auth` of Keystone's token request. */
  auth: object;
}

interface Source {
  settings: CloudSettings;
  /** What a setting is called where the user would write it. */
  label(key: string): string;
}

/** Reads the named cloud if there is one, and otherwise the `OS_*` variables. */
export function readCredentials(cloudName: string | undefined, env: Environment): Credentials {
  const name = cloudName || env.OS_CLOUD;
  if (!name && !env.OS_AUTH_URL) {
    throw new Error(
      'There is nothing to sign in with. Set OS_AUTH_URL, OS_USERNAME, OS_PASSWORD and ' +
        'OS_PROJECT_NAME, or name a cloud of clouds.yaml with --os-cloud or OS_CLOUD.',
    );
  }
  const source = name ? fromCloud(name, env) : fromVariables(env);
  return { url: serverUrl(source), caFile: source.settings.cacert, auth: authOf(source) };
}

function fromCloud(name: string, env: Environment): Source {
  return {
    // People keep the password out of the file. Nothing else is mixed in from the environment.
    settings: { password: env.OS_PASSWORD, cacert: env.OS_CACERT, ...readCloud(name, env) },
    label: (key) => `${key} of cloud "${name}"`,
  };
}

function fromVariables(env: Environment): Source {
  const set = Object.entries(env).filter(([key, value]) => key.startsWith('OS_') && value);
  return {
    settings: Object.fromEntries(set.map(([key, value]) => [key.slice(3).toLowerCase(), value])),
    label: (key) => `OS_${key.toUpperCase()}`,
  };
}

function required({ settings, label }: Source, key: string): string {
  const value = settings[key];
  if (!value) throw new Error(`Cannot sign in: ${label(key)} is not set.`);
  return value;
}

function serverUrl(source: Source): string {
  const given = required(source, 'auth_url').trim();
  if (!/^https?:\/\//i.test(given) || !URL.canParse(given)) {
    throw new Error(`${source.label('auth_url')} must be a URL such as http://127.0.0.1:3000/v3.`);
  }
  const { origin, pathname } = new URL(given);
  return origin + pathname.replace(/(\/v3)?\/*$/, '');
}

function authOf(source: Source): object {
  const type = source.settings.auth_type ?? impliedType(source.settings);
  switch (type.replace(/^v3/, '')) {
    case 'password': {
      const user = { ...userOf(source), password: required(source, 'password') };
      return { identity: identity('password', { user }), scope: scopeOf(source) };
    }
    case 'token': {
      const token = { id: required(source, 'token') };
      return { identity: identity('token', token), scope: scopeOf(source) };
    }
    case 'applicationcredential':
      return { identity: identity('application_credential', applicationCredentialOf(source)) };
    default:
      throw new Error(
        `${source.label('auth_type')} must be password, token or v3applicationcredential, not "${type}".`,
      );
  }
}

function impliedType(settings: CloudSettings): string {
  if (settings.application_credential_id ?? settings.application_credential_name) {
    return 'applicationcredential';
  }
  return settings.token ? 'token' : 'password';
}

function identity(method: string, proof: object): object {
  return { methods: [method], [method]: proof };
}

function applicationCredentialOf(source: Source): object {
  const { application_credential_id: id, application_credential_name: name } = source.settings;
  const secret = required(source, 'application_credential_secret');
  if (name && !id) return { name, user: userOf(source), secret };
  return { id: required(source, 'application_credential_id'), secret };
}

function userOf(source: Source): object {
  const { user_id: id } = source.settings;
  return id ? { id } : { name: required(source, 'username'), domain: domainOf(source, 'user') };
}

function scopeOf(source: Source): object | undefined {
  const { project_id, tenant_id, project_name, tenant_name } = source.settings;
  const [id, name] = [project_id ?? tenant_id, project_name ?? tenant_name];
  if (id) return { project: { id } };
  return name ? { project: { name, domain: domainOf(source, 'project') } } : undefined;
}

function domainOf({ settings }: Source, owner: 'user' | 'project'): object {
  const name = settings[`${owner}_domain_name`];
  return name ? { name } : { id: settings[`${owner}_domain_id`] ?? 'default' };
}
