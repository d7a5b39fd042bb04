import { isOperator } from '@/lib/auth/permissions';

import { readJson } from './read-json';
import type { Route } from './route';

/** The longest IPv6 prefix, indented and quoted as in YAML or in the output of jq. */
const BYTES_AN_ENTRY = 64;

/** Lets an operator's body hold a whole block list, beyond the usual limit. */
export function withRoomForBlockList(route: Route): Route {
  if (route.isPublic) return route;
  return {
    ...route,
    handle(call) {
      if (!isOperator(call.actor)) return route.handle(call);
      const { limits } = call.runtime.settings;
      const requestBytes = limits.requestBytes + limits.blockListAddresses * BYTES_AN_ENTRY;
      return route.handle({
        ...call,
        json: () => readJson(call.request, { ...limits, requestBytes }),
      });
    },
  };
}
