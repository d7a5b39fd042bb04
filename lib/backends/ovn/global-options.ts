type Options = ReadonlyMap<string, string> | undefined;

/** Since OVN 22.06 this drops whatever no ACL allows, ARP included. */
export function dropsByDefault(options: Options): boolean {
  return options?.get('default_acl_drop')?.toLowerCase() === 'true';
}

/** Since OVN 25.09 this keeps every chassis from saying how far it has got. */
export function areReportsOff(options: Options): boolean {
  return options?.get('enable_chassis_nb_cfg_update')?.toLowerCase() === 'false';
}

export const REPORTS_OFF =
  'OVN is set not to let chassis confirm changes, so nothing can be shown as enforced.';
export const TURN_REPORTS_ON =
  'An operator must run "ovn-nbctl remove NB_Global . options enable_chassis_nb_cfg_update".';
