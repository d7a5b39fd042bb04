import type { FieldErrors } from '@/components/form/use-form';
import type { BalancerForm } from '@/lib/balancers/form';
import { accepted, type Parsed, quoted, refused } from '@/lib/policy/parsed';
import { isPort } from '@/lib/policy/port-set';
import { formatPrefix, hasHostBits, networkOf, parsePrefix } from '@/lib/policy/prefix';

export interface BalancerValues {
  name: string;
  listeners: string;
  health_port: string;
  clients: 'addresses' | 'anywhere' | 'groups';
  sources: string;
  security_groups: string[];
  manage_backend_security_group_rules: boolean;
  enable_backend_security_group: boolean;
}

const ANYWHERE = ['0.0.0.0/0'];

export function valuesOf(
  form: BalancerForm | undefined,
  managesByDefault: boolean,
): BalancerValues {
  const { sources = [], security_groups = [], listeners = [] } = form ?? {};
  const isAnywhere = sources.join() === ANYWHERE.join();
  return {
    name: form?.name ?? '',
    listeners: listeners
      .map(({ port, node_port, protocol }) => `${port}:${node_port}/${protocol}`)
      .join(', '),
    health_port: String(form?.health_port ?? ''),
    clients: security_groups.length > 0 ? 'groups' : isAnywhere ? 'anywhere' : 'addresses',
    sources: isAnywhere ? '' : sources.join(', '),
    security_groups,
    manage_backend_security_group_rules:
      form?.manage_backend_security_group_rules ?? managesByDefault,
    enable_backend_security_group: form?.enable_backend_security_group ?? true,
  };
}

export function problemsOf(values: BalancerValues): FieldErrors<BalancerValues> {
  const listeners = parseListeners(values.listeners);
  const health = values.health_port.trim();
  const hasNoGroup = values.clients === 'groups' && values.security_groups.length === 0;
  return {
    name: values.name.trim() === '' ? 'Enter a name.' : undefined,
    listeners: listeners.ok ? undefined : listeners.message,
    health_port:
      health === '' || (/^\d+$/.test(health) && isPort(Number(health)))
        ? undefined
        : 'Enter one port.',
    sources: values.clients === 'addresses' ? sourcesProblem(values.sources) : undefined,
    security_groups: hasNoGroup ? 'Choose at least one group.' : undefined,
  };
}

export function formOf({ clients, ...values }: BalancerValues): BalancerForm {
  const listeners = parseListeners(values.listeners);
  const sources = { addresses: entriesOf(values.sources), anywhere: ANYWHERE, groups: [] };
  return {
    ...values,
    name: values.name.trim(),
    listeners: listeners.ok ? listeners.value : [],
    health_port: values.health_port.trim() === '' ? null : Number(values.health_port),
    sources: sources[clients],
    security_groups: clients === 'groups' ? values.security_groups : [],
  };
}

/** As `kubectl get services` prints them: `443:30443/TCP`. */
function parseListeners(text: string): Parsed<BalancerForm['listeners']> {
  const listeners: BalancerForm['listeners'] = [];
  for (const entry of entriesOf(text.toLowerCase().replace(/ *: */g, ':'))) {
    const [, front, back, protocol] = /^(\d+):(\d+)(?:\/(tcp|udp))?$/.exec(entry) ?? [];
    const [port, node_port] = [Number(front), Number(back)];
    if (!isPort(port) || !isPort(node_port)) {
      return refused(`${quoted(entry)} is not a port and a node port, such as 443:30443.`);
    }
    listeners.push({ protocol: protocol === 'udp' ? 'udp' : 'tcp', port, node_port });
  }
  return listeners.length > 0
    ? accepted(listeners)
    : refused('Enter a port and its node port, such as 443:30443.');
}

function sourcesProblem(text: string): string | undefined {
  const entries = entriesOf(text);
  if (entries.length === 0) return 'Enter addresses or prefixes, or choose Anywhere.';
  for (const entry of entries) {
    const prefix = parsePrefix(entry);
    if (!prefix) return `${quoted(entry)} is not an address or a prefix.`;
    if (hasHostBits(prefix))
      return `${quoted(entry)} has host bits. Write ${formatPrefix(networkOf(prefix))}, or the address alone.`;
  }
  return undefined;
}

function entriesOf(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}
