import type { Backend, BackendName } from './backend';
import { BRIDGE } from './bridge';
import { OVN } from './ovn';
import { RACK_SWITCH } from './rack-switch';

export const BACKENDS: Readonly<Record<BackendName, Backend>> = {
  ovn: OVN,
  bridge: BRIDGE,
  'rack-switch': RACK_SWITCH,
};
