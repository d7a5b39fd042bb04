import type { ForeignPort } from '@/lib/model/foreign-ports';
import type { PortCondition, StoredAdoption } from '@/lib/model/schemas/adoption';

/** Every project may read these, so they quote nothing of the owner's. */
export const CONDITION_SENTENCES = {
  intact: 'The adopted port is as an operator accepted it.',
  recreated:
    'The adopted port was deleted and made again with the same addresses. It was unfiltered until that was noticed.',
  changed:
    'The owner of an adopted port has changed its addresses or moved it. What it now lists gets no traffic until an operator accepts the change.',
  missing: 'The adopted port has disappeared. It is filtered again if it returns.',
  unknown: 'The adopted port cannot be seen, since its switch is out of reach.',
} as const satisfies Record<PortCondition, string>;

/** To its groups, an interface whose port is gone is only one that is not plugged in. */
export function failureOf(condition: PortCondition, isOwnStatus: boolean): string | undefined {
  const fails = condition === 'changed' || (condition === 'missing' && isOwnStatus);
  return fails ? CONDITION_SENTENCES[condition] : undefined;
}

type Accepted = Pick<StoredAdoption, 'port_id' | 'switch_id' | 'switch_name' | 'claims'>;

export function conditionOf(adoption: Accepted, port: ForeignPort | undefined): PortCondition {
  if (!port) return 'missing';
  const hasSameClaims = JSON.stringify(port.claims) === JSON.stringify(adoption.claims);
  if (port.obstacle || !hasSameClaims || !isOnSwitchOf(adoption, port)) return 'changed';
  return port.id === adoption.port_id ? 'intact' : 'recreated';
}

/** A switch that is renamed keeps its UUID, and one that is made again keeps its name. */
export function isOnSwitchOf(adoption: Accepted, { switch: holder }: ForeignPort): boolean {
  return (
    holder.id === adoption.switch_id || (!!holder.name && holder.name === adoption.switch_name)
  );
}
