import type { FindingKind, OwnGroup, FindingDraft } from './types';

const WORDS = {
  security_group: ['security group', 'No interface is in it, and no other group names it.'],
  port_group: ['port group', 'No rule names it.'],
  address_group: ['address group', 'No rule names it.'],
} as const;

/** A shared group is never unused: it is on offer to other projects. */
export const unusedGroups: FindingKind = {
  name: 'unused_group',
  label: 'Unused',
  find: ({ groups, portGroups, addressGroups }) =>
    [
      ...groups.filter((group) => !group.hasMembers && !group.isDefault),
      ...portGroups,
      ...addressGroups,
    ]
      .filter((group) => !group.isReferenced && !group.isShared)
      .map(observe),
};

function observe({ kind, id }: OwnGroup): FindingDraft {
  const [noun, detail] = WORDS[kind];
  const group = { kind, id };
  return {
    severity: 'low',
    subject: group,
    title: `This ${noun} is not used`,
    detail,
    ruleIds: [],
    fix: { title: `Delete the ${noun}`, edits: [{ type: 'delete-group', group }] },
  };
}
