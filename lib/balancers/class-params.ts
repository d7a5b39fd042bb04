// What an Ingress states once its IngressClassParams have overruled its annotations.
import { ALB_ANNOTATIONS as ALB } from './annotation-names';
import { asCidrs, cidrsOf, listOf, sourcesOf, type Stated, textOf } from './annotations';
import type { ClassParams } from './cluster-kinds';
import { refuse } from './fault';
import type { Clients } from './groups';
import { type Ingress, placeIn } from './kinds';
import type { Context } from './types';

type Spec = ClassParams['spec'];

export type Known = Pick<Context, 'params'>;

export function paramOf<Field extends keyof Spec>(
  known: Known,
  ingress: Ingress,
  field: Field,
): Stated<NonNullable<Spec[Field]>> | undefined {
  if (!ingress.params) return undefined;
  const { name } = ingress.params;
  const params =
    known.params.get(name) ?? refuse(placeIn(ingress), `IngressClassParams ${name} is missing`);
  const value = params.spec[field];
  return value ? { ...placeIn(params, 'spec', field), value } : undefined;
}

export function groupNameOf(ingress: Ingress): Stated<string> | undefined {
  const { name, group } = ingress.params ?? {};
  if (group === undefined) return textOf(ingress, ALB.groupName);
  return { manifest: `IngressClassParams ${name}`, path: ['spec', 'group'], value: group };
}

export function hasCertificate(known: Known, ingress: Ingress): boolean {
  return (
    !!paramOf(known, ingress, 'certificateArn')?.value.length || !!listOf(ingress, ALB.certificate)
  );
}

export function clientsOf(known: Known, ingress: Ingress): Clients {
  const cidrs = paramOf(known, ingress, 'inboundCIDRs');
  const lists = classListsOf(known, ingress) ?? sourcesOf(ingress, ALB.prefixLists);
  return {
    cidrs: cidrs ? asCidrs(cidrs) : cidrsOf(ingress, ALB.sources),
    prefixLists: lists && { ...lists, value: [...new Set(lists.value)].sort() },
  };
}

/** The class wins even where it is the wider, which the Ingress's author may not expect. */
export function noteOverruled(context: Context, ingress: Ingress): void {
  for (const [param, annotation] of [
    [paramOf(context, ingress, 'inboundCIDRs'), textOf(ingress, ALB.sources)],
    [classListsOf(context, ingress), textOf(ingress, ALB.prefixLists)],
  ]) {
    if (!param || !annotation) continue;
    context.notify({
      ...annotation,
      message: `has no effect, since ${param.manifest} takes its place`,
    });
  }
}

function classListsOf(known: Known, ingress: Ingress): Stated<string[]> | undefined {
  return paramOf(known, ingress, 'prefixListsIDs') ?? paramOf(known, ingress, 'PrefixListsIDs');
}
