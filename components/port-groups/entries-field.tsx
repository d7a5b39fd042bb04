import type { ComponentProps, ReactNode } from 'react';

import { PortsField } from '@/components/ports/ports-field';

import { protocolProblem } from './typed-entries';

export function EntriesField(props: ComponentProps<typeof PortsField>): ReactNode {
  return <PortsField {...props} error={props.error ?? protocolProblem(props.value)} />;
}
