import type { QuotaResource } from '@/lib/resources/common/quotas';

const LABELS: Record<QuotaResource, string> = {
  security_group: 'Security groups',
  security_group_rule: 'Rules',
  port_group: 'Port groups',
  address_group: 'Address groups',
  port: 'Interfaces',
  network: 'Networks',
  subnet: 'Subnets',
  rbac_policy: 'Shares',
  flow: 'Flows on one switch',
};

export const QUOTA_LABELS = Object.entries(LABELS) as [QuotaResource, string][];
