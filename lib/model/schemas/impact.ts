import { z } from 'zod';
import { replayOutput } from './traffic';

const named = z.object({ id: z.string(), name: z.string() });
const range = z.object({ min: z.int(), max: z.int() });

const source = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('anywhere') }),
  z.object({ kind: z.literal('prefix'), prefix: z.string() }),
  z.object({
    kind: z.enum(['group', 'address-group']),
    id: z.string(),
    name: z.string().nullable().describe('Null when it is not shared with the project'),
    former: z.literal(true).optional().describe('It stands for the entries before the change'),
  }),
]);

const effect = z.object({
  effect: z.enum(['opens', 'closes']),
  direction: z.enum(['ingress', 'egress']),
  families: z.array(z.literal([4, 6])),
  services: z.object({
    inverted: z.boolean().describe('When true: every service but those listed'),
    protocols: z
      .array(
        z.object({
          protocol: z.int(),
          ports: z.array(range).readonly().optional(),
          text: z.string(),
        }),
      )
      .readonly(),
    text: z.string(),
  }),
  source,
  part: z
    .object({
      relation: z.enum(['only', 'except']),
      lists: z
        .array(source)
        .optional()
        .describe('Long lists that operator rules name, in the place of their addresses'),
      prefixes: z.array(z.string()).describe('With no list either, the part is not shown'),
      unlisted: z.int(),
    })
    .nullable()
    .describe("Null when it holds for all of the source's addresses"),
  text: z.string().describe('All of the above as a sentence'),
});

const impactCase = z.object({
  project: named,
  interface_count: z.int().describe('0 for a group without members: what a member would get'),
  interfaces: z.array(named).describe('The first few'),
  groups: z.array(named).describe('The groups that make the difference'),
  effects: z.array(effect),
  more_effects: z
    .object({ opens: z.int(), closes: z.int() })
    .optional()
    .describe('Only when there are too many to list: how many are left out'),
  notes: z
    .array(z.string())
    .describe(
      'What else to know: how long traffic stays open, the pin, the fate of replies, what may open on an adopted port, an overriding policy',
    ),
});

const flowCost = z.object({
  before: z.number().nullable().describe('Null until a first write has had the project counted'),
  after: z.number(),
  limit: z.int().describe("The project's `flow` quota; -1 is no limit"),
});

export const impactOutput = z.object({
  effective: z
    .boolean()
    .describe('False when no interface admits or sends anything different, now or later'),
  cases: z.array(impactCase).describe('Interfaces on which the change has the same effects'),
  elsewhere: z
    .object({ projects: z.int(), interfaces: z.int() })
    .describe(
      'What it may also affect in other projects, whose own rules are not weighed. An operator gets these as cases instead',
    ),
  warnings: z
    .array(
      z.object({
        kind: z.enum([
          'sensitive_port',
          'empties_port_group',
          'guardrail',
          'breaks_traffic',
          'unfilterable',
          'stateless_replies',
          'shadowed_rule',
          'overrules_owner',
          'unknown_effect',
        ]),
        message: z.string(),
      }),
    )
    .describe('The panel asks for a confirmation of each, and an adoption for the last two kinds'),
  flows: flowCost
    .optional()
    .describe("An estimate of the flows that the project's rules take on its busiest switch"),
  traffic: replayOutput
    .optional()
    .describe('In a preview: the recorded connections that it would break, or let through'),
  token: z.string().describe('Equal for two previews that say the same'),
});

export type Impact = z.infer<typeof impactOutput>;
export type FlowCost = z.infer<typeof flowCost>;
export type ImpactCase = z.infer<typeof impactCase>;
export type ImpactEffect = z.infer<typeof effect>;
export type Warning = Impact['warnings'][number];

/** A guardrail that a write breaks in one project. */
export interface Breach {
  project_id: string;
  refuses: boolean;
  message: string;
  /** For those who may not see into that project. */
  messageElsewhere: string;
}

export interface AdoptedCase {
  /** The effects without their addresses, which may come from the owner's ACLs. */
  unlisted: ImpactEffect[];
  /** An adoption opens what the owner keeps shut. */
  overrules: boolean;
  /** What an adoption does cannot all be worked out. */
  isUnknown: boolean;
}

/** The whole truth, over every project, as the activity log keeps it. `impactFor` narrows it. */
export interface FullImpact {
  cases: (ImpactCase & {
    sensitive: string[];
    adopted?: AdoptedCase;
    /** Of all its effects, listed or not. */
    digest?: string;
    /** It only says which operator policies keep the change from having an effect. */
    isOverridden?: true;
  })[];
  /** In their place for operators, where concealed addresses play a part in a change to operator rules. */
  exactCases?: FullImpact['cases'];
  operatorWarnings?: Warning[];
  /** What the writer's project is told of the others. */
  elsewhere?: Impact['elsewhere'] & { writerProjectId: string; sensitive: string[] };
  emptied: { id: string; name: string; project_id: string }[];
  breaches?: Breach[];
  /** What an adoption does beyond its own ports' first packets. */
  hazards?: string[];
}
