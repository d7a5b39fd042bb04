import { SEAL_VLAN } from '@/lib/compile/openflow/bridge';
import type { Vlans } from '@/lib/compile/openflow/forwarding';

/** On a sealed port: the `vlan_mode` and `trunks` that it had, as in `trunk:0,10`. */
export const SEAL_KEY = 'portcullis-sealed';

/** A Port row's columns. See "VLAN Configuration" in ovs-vswitchd.conf.db(5). */
export interface VlanSettings {
  tag: number | null;
  mode: string | null;
  trunks: number[];
}

/** `NORMAL` floods nothing to a `deaf` port. From a `mute` one it takes nothing either. */
export type Seal = 'deaf' | 'mute';

/**
 * Unlike `no-flood`, these settings are stored, so they outlive a reload of the switch. A native port
 * with no tag still sends into VLAN 0, and is flooded only in its trunks.
 */
export function sealed({ tag }: VlanSettings, seal: Seal): VlanSettings {
  return { tag, mode: seal === 'mute' ? 'trunk' : 'native-untagged', trunks: [SEAL_VLAN] };
}

export function sealNote({ mode, trunks }: VlanSettings): string {
  return `${mode ?? ''}:${trunks.join(',')}`;
}

/** What the port's owner has set: before the seal, or over it. */
export function ownersSettings(live: VlanSettings, note: string | undefined): VlanSettings {
  if (note === undefined) return live;
  const [mode = '', list = ''] = note.split(':');
  const isOurMode = live.mode === 'trunk' || live.mode === 'native-untagged';
  const added = live.trunks.filter((vlan) => vlan !== SEAL_VLAN);
  const isOurTrunk = added.length === 0 && live.trunks.length > 0;
  return {
    tag: live.tag,
    mode: isOurMode ? mode || null : live.mode,
    trunks: isOurTrunk ? (list.match(/\d+/g) ?? []).map(Number) : added,
  };
}

export function vlansOf({ tag, mode: given, trunks }: VlanSettings): Vlans {
  const mode = given ?? (tag === null ? 'trunk' : 'access');
  const listed = trunks.filter((vlan) => vlan !== 0);
  const tagsNative = mode === 'native-tagged';
  if (mode === 'trunk') {
    if (trunks.length === 0) return { native: 0, tagsNative, tagged: 'all' };
    return { native: trunks.includes(0) ? 0 : null, tagsNative, tagged: listed };
  }
  const native = tag ?? 0;
  if (!mode.startsWith('native-')) return { native, tagsNative, tagged: [] };
  if (trunks.length === 0) return { native, tagsNative, tagged: 'all' };
  return { native, tagsNative, tagged: native ? [...new Set([...listed, native])] : listed };
}
