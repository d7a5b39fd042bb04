import type { RuleFields } from '@/lib/policy/rule';

export const IMPORT_FORMATS = {
  neutron: "Neutron's API",
  'openstack-list': 'openstack security group rule list',
  'openstack-show': 'openstack security group show',
  'aws-groups': 'aws ec2 describe-security-groups',
  'aws-rules': 'aws ec2 describe-security-group-rules',
  spreadsheet: 'a spreadsheet of rules',
} as const;

export type ImportFormat = keyof typeof IMPORT_FORMATS;

export interface ImportLimits {
  importBytes: number;
  importRules: number;
  jsonDepth: number;
}

/** Where something stands in the file. */
export interface Place {
  order: number;
  /** Such as `Row 12` or `web, rule 3`. */
  label: string;
}

export interface Note {
  place: Place;
  /** What is skipped is not imported. A warning is about something that is. */
  level: 'skipped' | 'warning';
  message: string;
}

export interface PlannedGroup {
  /** What the file's rules call it: its id if it has one, or else its name. */
  key: string;
  place: Place;
  /** Its id in the system that it comes from. */
  sourceId?: string;
  name: string;
  description: string;
  tags: string[];
  /** Absent when the format does not say. */
  stateful?: boolean;
}

/** Until they are resolved, `security_group_id` and the other ids hold the file's own words. */
export interface PlannedRule extends RuleFields {
  place: Place;
  security_group_id: string;
  description: string;
  tags: string[];
  expires_at: Date | null;
}

/** What a file asks for, whatever its format. */
export interface ImportPlan {
  format: ImportFormat;
  groups: PlannedGroup[];
  rules: PlannedRule[];
  notes: Note[];
  /** The ids of rules in a format that prints no expiry, by the order of their places. */
  listedIds: ReadonlyMap<number, string>;
  /** Why a rule may mean more than it was read as, likewise. Unless that is settled, it is left out. */
  doubts: ReadonlyMap<number, string>;
  /** The file shows a rule with an address group as open to anywhere. */
  hidesAddressGroups: boolean;
}

export const WHOLE_FILE: Place = { order: 0, label: 'The file' };

/** The file as a whole cannot be read. */
export class ImportError extends Error {
  override readonly name = 'ImportError';

  constructor(
    message: string,
    readonly reason: 'unreadable' | 'limit' | 'needs-group' | 'needs-policy' = 'unreadable',
  ) {
    super(message);
  }
}

export function overLimit(limit: number, what: string): ImportError {
  return new ImportError(`The limit is ${limit.toLocaleString('en')} ${what}.`, 'limit');
}
