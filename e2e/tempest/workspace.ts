import { writeFile } from 'node:fs/promises';
import path from 'node:path';

import { type Client, PASSWORD } from '../support/client';

/** Makes Tempest's accounts, and writes its configuration into `dir`. */
export async function prepareWorkspace(dir: string, admin: Client) {
  const accounts = [];
  for (const role of ['admin', 'member', 'member']) {
    const { account } = await admin.addAccount(role);
    // The quota tests fill the limit and then double it, so they get Neutron's small defaults.
    const quota = { security_group: 10, security_group_rule: 100 };
    await admin.ok('PUT', `/v2.0/quotas/${account.projectId}`, { quota });
    accounts.push({
      username: account.userName,
      password: PASSWORD,
      project_name: account.projectName,
      // Without it, the plugin's tests take "None" for the project's id.
      project_id: account.projectId,
      roles: [role],
    });
  }
  // JSON is also YAML.
  await writeFile(path.join(dir, 'accounts.yaml'), JSON.stringify(accounts));
  await writeFile(path.join(dir, 'tempest.conf'), configuration(dir, admin));
}

/** It lists no extensions, so Tempest expects them all, and a missing one fails. */
function configuration(dir: string, { url, account }: Client) {
  return `
[DEFAULT]
log_file = ${dir}/tempest.log
debug = true

[oslo_concurrency]
lock_path = ${dir}/locks

[auth]
use_dynamic_credentials = false
create_isolated_networks = false
test_accounts_file = ${dir}/accounts.yaml
admin_username = ${account.userName}
admin_password = ${PASSWORD}
admin_project_name = ${account.projectName}
admin_domain_name = Default

[identity]
auth_version = v3
uri_v3 = ${url}/v3

[network]
build_timeout = 20
dns_servers = 127.0.0.1

[service_available]
neutron = true
cinder = false
glance = false
nova = false
swift = false
`;
}
