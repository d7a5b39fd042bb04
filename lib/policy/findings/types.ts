import type { PortRange } from '@/lib/policy/port-set';
import type { Names } from '../describe-rule';
import type { Filter } from '../filter';
import type { Guardrail } from '../guardrails/guardrail';
import type { OperatorPolicy } from '../operator/policy';
import type { PortSet } from '../port-set';
import type { Rule } from '../rule';

export interface GroupReference {
  readonly kind: 'security_group' | 'port_group' | 'address_group';
  readonly id: string;
}

export interface PolicyReference {
  readonly kind: 'operator_policy';
  readonly id: string;
  readonly name: string;
}

/** One of the project's own groups. */
export interface OwnGroup extends GroupReference {
  readonly name: string;
  readonly isShared: boolean;
  /** Some rule names it, other than a security group's own. */
  readonly isReferenced: boolean;
}

/** How many ports a cluster's load balancers need on one group, and how many its rules open. */
export interface BackendPorts {
  readonly cluster: { readonly id: string; readonly name: string };
  readonly needed: number;
  readonly open: number;
}

/** A group whose rules are looked at under operator policies. */
export interface RuleHolder extends OwnGroup {
  /** Each way in which the project's interfaces combine it with other groups. */
  readonly memberGroups?: readonly (readonly string[])[];
}

export interface OwnSecurityGroup extends RuleHolder {
  readonly stateful: boolean;
  readonly isDefault: boolean;
  readonly hasMembers: boolean;
  /** Oldest first. */
  readonly rules: readonly Rule[];
  /** For each of a stateless group's `memberGroups`: all their rules. */
  readonly memberRules: readonly (readonly Rule[])[];
  readonly backendPorts?: readonly BackendPorts[];
}

/** One of the project's groups, with the rules that a cluster manages in it. */
export interface ManagedRules extends RuleHolder {
  readonly hasMembers: boolean;
  readonly rules: readonly Rule[];
}

/** Stands as the subject where the project has no rule of its own to mend. */
export interface ExposedInterface {
  readonly kind: 'interface';
  readonly id: string;
  readonly name: string;
  readonly isFiltered: boolean;
}

export interface Violation {
  readonly guardrail: Guardrail;
  /** In words that the reader may see. */
  readonly packet: string;
  readonly cause: { readonly kind: 'rule'; readonly rule: Rule } | ExposedInterface;
  /** The name of the operator policy that allows the packet, on that interface and perhaps on others. */
  readonly policy?: string;
}

/** What one project owns and no cluster manages, and all that its rules refer to. */
export interface Inventory {
  readonly operator?: {
    readonly projectId: string;
    /** In order of priority. */
    readonly policies: readonly OperatorPolicy[];
    readonly concealed: ReadonlySet<string>;
    /** The policies' own findings are told here: to an operator, and once. */
    readonly isExamined: boolean;
  };
  readonly groups: readonly OwnSecurityGroup[];
  /** Apart from the rest, since no fix may touch them. */
  readonly managed: readonly ManagedRules[];
  readonly portGroups: readonly OwnGroup[];
  readonly addressGroups: readonly OwnGroup[];
  /** A group whose addresses the reader may not learn is given as holding every address. */
  readonly addresses: Filter['addresses'];
  /** The security groups that lack the addresses of a quarantined member. */
  readonly withQuarantined?: ReadonlySet<string>;
  readonly names: Names;
  /** How many ranges a port group may hold. */
  readonly mostRanges: number;
  readonly violations?: readonly Violation[];
  readonly traffic?: TrafficFacts;
}

export interface Watchfulness {
  /** For how much of the last 30 days the allowed traffic of a group's least watched member was seen. */
  readonly share: number;
  readonly hasLosses: boolean;
}

/** A recorded verdict that was not the one which the policy then gave. */
export interface Drift {
  readonly id: string;
  readonly interface: { readonly id: string; readonly name: string };
  readonly wasDropped: boolean;
  readonly text: string;
}

/** What the recorded traffic says. Only what has stood unchanged for 30 days is listed as unused. */
export interface TrafficFacts {
  /** With its last use, if it ever had one. */
  readonly unusedRules: ReadonlyMap<string, Date | null>;
  /** By port group. */
  readonly unusedEntries: ReadonlyMap<
    string,
    { readonly entries: readonly PortRange[]; readonly groupIds: readonly string[] }
  >;
  /** By security group. */
  readonly watched: ReadonlyMap<string, Watchfulness>;
  /** The most recent first. */
  readonly drift: readonly Drift[];
}

export type Edit =
  | { readonly type: 'add-rule'; readonly rule: Omit<Rule, 'id'>; readonly description: string }
  | { readonly type: 'delete-rule'; readonly ruleId: string }
  /** One range is kept in the rules themselves; several go into one new port group. */
  | {
      readonly type: 'set-ports';
      readonly ruleIds: readonly string[];
      readonly ports: PortSet;
      readonly portGroupName: string;
      readonly description?: string;
    }
  | { readonly type: 'exact-backend-ports'; readonly cluster: BackendPorts['cluster'] }
  | {
      readonly type: 'remove-entries';
      readonly portGroupId: string;
      readonly entries: readonly PortRange[];
    }
  | { readonly type: 'forget-drift'; readonly ids: readonly string[] }
  | { readonly type: 'delete-group'; readonly group: GroupReference };

export interface Fix {
  /** Fit for a button. */
  readonly title: string;
  /** Made in this order, all or none. */
  readonly edits: readonly Edit[];
}

/** Most urgent first. */
export const SEVERITIES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface FindingDraft {
  readonly severity: Severity;
  readonly subject: GroupReference | ExposedInterface | PolicyReference;
  readonly title: string;
  readonly detail: string;
  /** The rules that it is about. */
  readonly ruleIds: readonly string[];
  /** The rules that make it so. */
  readonly causeIds?: readonly string[];
  /** The name of the guardrail that is broken. */
  readonly guardrail?: string;
  /** Null if the mend lies outside Portcullis, as in a cluster's manifests. */
  readonly fix: Fix | null;
}

export interface FindingKind {
  /** Stable: it is part of the API. */
  readonly name: string;
  readonly label: string;
  find(inventory: Inventory): FindingDraft[];
}

export interface Finding extends FindingDraft {
  readonly kind: string;
}
