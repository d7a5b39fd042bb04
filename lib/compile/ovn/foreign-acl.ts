import { PRIORITY } from './acl';

/** The columns of an ACL that someone else wrote. */
export interface ForeignRule {
  priority: number;
  action: string;
  /** It is judged in a stage of its own, after ours, and a packet must pass both. */
  isAfterBalancing: boolean;
}

export interface Precedence {
  overrides_ours: boolean;
  overridden_by_ours: boolean;
}

export type PortTerm = { port: string } | { group: string };

/** Which side could overrule the other, were both to match a packet. OVN leaves a tie undefined. */
export function precedenceOf({ priority, action, isAfterBalancing }: ForeignRule): Precedence {
  const drops = action === 'drop' || action === 'reject';
  if (isAfterBalancing) return { overrides_ours: drops, overridden_by_ours: !drops };
  const opposed = drops ? PRIORITY.allow : PRIORITY.defaultDeny;
  return {
    // At any priority, this keeps packets from the tracker that our rules need for their replies.
    overrides_ours: priority >= opposed || action === 'allow-stateless',
    overridden_by_ours: priority <= opposed,
  };
}

const STRING = /"(?:[^"\\]|\\.)*"/g;

/**
 * The ports that an ACL is confined to, if its match plainly says so: a conjunction with a term such
 * as `outport == "vm1"` or `inport == @web`. Any other match is taken to apply to every port.
 */
export function portTermOf(direction: string, match: string): PortTerm | undefined {
  const strings: string[] = [];
  let outline = match.replace(STRING, (text) => `"${strings.push(text) - 1}"`);
  if (/\/[/*]/.test(outline)) return undefined;
  for (let last = ''; last !== outline;) {
    last = outline;
    outline = outline.replace(/\([^()]*\)/g, '#');
  }
  if (/[()]|\|\|/.test(outline)) return undefined;

  const field = direction === 'from-lport' ? 'inport' : 'outport';
  const pattern = new RegExp(`^${field}\\s*==\\s*(?:"(\\d+)"|@([\\w.]+))$`);
  const [, index, group] =
    outline
      .split('&&')
      .map((term) => pattern.exec(term.trim()))
      .find(Boolean) ?? [];
  if (group) return { group };
  const quoted = strings[Number(index)];
  return quoted && !quoted.includes('\\') ? { port: quoted.slice(1, -1) } : undefined;
}
