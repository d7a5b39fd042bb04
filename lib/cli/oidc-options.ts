import { type Command, Option } from 'commander';

import { OFFLINE_ACCESS_MODES, type OidcSettings, type RoleMapping } from '@/lib/auth/oidc-claims';

export type { OidcSettings };

export interface OidcOptions {
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcClientSecret?: string;
  oidcLabel?: string;
  oidcScopes?: string;
  oidcOfflineAccess?: OidcSettings['offlineAccess'];
  oidcGroupsClaim?: string;
  oidcMap?: string[];
  oidcAdminGroup?: string;
}

const DEFAULTS = { label: 'single sign-on', scopes: 'openid profile email', groupsClaim: 'groups' };
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function option(name: string, value: string, help: string): Option {
  const variable = `PORTCULLIS_OIDC_${name.toUpperCase().replaceAll('-', '_')}`;
  return new Option(`--oidc-${name} <${value}>`, help).env(variable).helpGroup('OIDC sign-in:');
}

export function addOidcOptions(command: Command): Command {
  const options = [
    option('issuer', 'url', "the provider's issuer; turns OIDC sign-in on"),
    option('client-id', 'id', 'the client registered at the provider'),
    option('client-secret', 'secret', 'its secret; prefer the variable, which ps does not show'),
    option('label', 'text', `the provider's name on the button (default: "${DEFAULTS.label}")`),
    option('scopes', 'scopes', `the scopes to ask for (default: "${DEFAULTS.scopes}")`),
    option(
      'offline-access',
      'mode',
      'how to ask for a lasting refresh token (default: "consent")',
    ).choices(OFFLINE_ACCESS_MODES),
    option(
      'groups-claim',
      'claim',
      `the claim that lists groups (default: "${DEFAULTS.groupsClaim}")`,
    ),
    option(
      'map',
      'group=project:role',
      'give a group member or reader; repeat, or join with ";"',
    ).argParser((value, earlier: string[] = []) => [...earlier, value]),
    option('admin-group', 'group', 'make the people in this group operators'),
  ];
  for (const each of options) command.addOption(each);
  return command;
}

export function readOidcSettings(options: OidcOptions): OidcSettings | undefined {
  const { oidcIssuer: issuer, oidcClientId: clientId, oidcClientSecret: clientSecret } = options;
  const { oidcMap = [], oidcAdminGroup: adminGroup } = options;
  const mappings = oidcMap
    .flatMap((list) => list.split(';'))
    .filter((entry) => entry.trim() !== '')
    .map(parseMapping);
  if (!issuer && !clientId && !clientSecret && !adminGroup && mappings.length === 0)
    return undefined;
  if (!issuer || !clientId || !clientSecret) {
    throw new Error('OIDC needs all of --oidc-issuer, --oidc-client-id and --oidc-client-secret.');
  }
  checkIssuer(issuer);

  const scopes = options.oidcScopes || DEFAULTS.scopes;
  if (!scopes.split(' ').includes('openid')) throw new Error('--oidc-scopes must include openid.');
  if (mappings.length === 0 && !adminGroup) {
    throw new Error('Nobody could sign in through OIDC: add --oidc-map or --oidc-admin-group.');
  }
  const label = options.oidcLabel || DEFAULTS.label;
  const groupsClaim = options.oidcGroupsClaim || DEFAULTS.groupsClaim;
  const offlineAccess = options.oidcOfflineAccess ?? 'consent';
  return {
    issuer,
    clientId,
    clientSecret,
    label,
    scopes,
    offlineAccess,
    groupsClaim,
    mappings,
    adminGroup,
  };
}

/** Only TLS vouches for the ID token that the provider sends back. */
function checkIssuer(issuer: string): void {
  const url = URL.canParse(issuer) ? new URL(issuer) : undefined;
  if (url?.protocol === 'https:') return;
  if (url?.protocol === 'http:' && LOOPBACK_HOST.test(url.hostname)) return;
  throw new Error(`--oidc-issuer must be an https URL, or http on loopback, not "${issuer}".`);
}

/** Splits at the last "=", since a group may be an LDAP name such as `cn=web,ou=teams`. */
function parseMapping(entry: string): RoleMapping {
  const [, group, projectName, role] = /^(.+)=([^=]+):(\w+)$/.exec(entry.trim()) ?? [];
  if (role === 'admin') {
    throw new Error(
      '--oidc-map cannot give admin, which reaches every project. Use --oidc-admin-group.',
    );
  }
  if (!group || !projectName || (role !== 'member' && role !== 'reader')) {
    throw new Error(
      `--oidc-map takes GROUP=PROJECT:member or GROUP=PROJECT:reader, not "${entry}".`,
    );
  }
  return { group, projectName, role };
}
