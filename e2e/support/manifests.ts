/** A PortSecurity document in block style: the spec's fields start on line 6, in this order. */
export function manifestOf(name: string, spec: object = {}) {
  const fields = {
    tap: `tap-${name}`,
    bridge: 'br-vms',
    allowedMac: '52:54:00:ab:cd:ef',
    allowedIps: ['10.0.9.9/32'],
    ...spec,
  };
  const lines = Object.entries(fields).map(
    ([key, value]) => `  ${key}: ${JSON.stringify(value)}\n`,
  );
  return `apiVersion: pivirt.hu/v1\nkind: PortSecurity\nmetadata:\n  name: ${name}\nspec:\n${lines.join('')}`;
}
