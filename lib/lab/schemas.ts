import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** `db` is the switch's own database; OVS's tools look for its socket under that name. */
export type DatabaseName = 'nb' | 'sb' | 'db';

const SCHEMAS: Record<DatabaseName, string> = {
  nb: 'ovn/ovn-nb.ovsschema',
  sb: 'ovn/ovn-sb.ovsschema',
  db: 'openvswitch/vswitch.ovsschema',
};

export function findSchema(name: DatabaseName): string {
  const candidates = ['/usr/share', '/usr/local/share'].map((root) => join(root, SCHEMAS[name]));
  const found = candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`The lab needs a schema that is missing: ${candidates[0]}.`);
  return found;
}
