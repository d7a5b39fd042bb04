import { z } from 'zod';

import { ALB_ACTIONS } from './annotation-names';
import { jsonOf, type Stated, textOf } from './annotations';
import { dangling, type Notice, type Place, refuse } from './fault';
import { type Ingress, placeIn, qualified } from './kinds';

export interface Route {
  /** As `namespace/name`. */
  readonly service: string;
  /** A number or a name, among the Service's ports. */
  readonly port: number | string;
  readonly place: Place;
}

const target = z.object({
  servicename: z
    .string()
    .regex(/^[a-z\d.-]{1,253}$/)
    .optional(),
  serviceport: z.union([z.number(), z.string()]).default(''),
});

const action = z.object({ forwardconfig: z.object({ targetgroups: z.array(target) }).nullish() });

export function routesOf(ingress: Ingress, notify?: (notice: Notice) => void): Route[] {
  const { defaultBackend, rules } = ingress.spec;
  const backends = [
    { backend: defaultBackend, place: placeIn(ingress, 'spec', 'defaultBackend') },
    ...rules.flatMap(({ http }, rule) =>
      (http?.paths ?? []).map(({ backend }, path) => ({
        backend,
        place: placeIn(ingress, 'spec', 'rules', rule, 'http', 'paths', path, 'backend'),
      })),
    ),
  ];
  return backends.flatMap(({ backend, place }) => {
    if (!backend?.service) return [];
    const { name, port } = backend.service;
    if (port.name === 'use-annotation') {
      const text = textOf(ingress, ALB_ACTIONS + name);
      if (!text) notify?.(dangling(place, `the annotation ${ALB_ACTIONS}${name} is missing`));
      return text ? routesOfAction(ingress, text) : [];
    }
    const named = port.number ?? port.name ?? refuse(place, 'the port needs a number or a name');
    return { service: qualified(ingress, name), port: named, place };
  });
}

/** The controller reads an action's keys in any case, and AWS's own examples capitalise them. */
function withLowerCaseKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key.toLowerCase(), each]));
}

/** A redirect or a fixed response has no backend; a forward may have several. */
function routesOfAction(ingress: Ingress, text: Stated<string>): Route[] {
  const { forwardconfig } =
    action.safeParse(jsonOf(text, withLowerCaseKeys)).data ??
    refuse(text, 'must be an action, whose forwardConfig lists a serviceName and a servicePort');
  return (forwardconfig?.targetgroups ?? []).flatMap(
    ({ servicename: serviceName, serviceport: servicePort }) => {
      const port = /^\d+$/.test(String(servicePort)) ? Number(servicePort) : servicePort;
      return serviceName ? { service: qualified(ingress, serviceName), port, place: text } : [];
    },
  );
}
