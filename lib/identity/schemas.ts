import { z } from 'zod';

import { ROLES } from '@/lib/auth/permissions';
import { isStorable, text } from '@/lib/model/validate';

export const DEFAULT_DOMAIN = { id: 'default', name: 'Default' } as const;
export const MIN_PASSWORD_LENGTH = 8;

export const accountName = text
  .trim()
  .min(1, 'must not be empty')
  .refine((value) => !/[\p{Cc}\p{Bidi_Control}]/u.test(value), 'must not hold control characters');

/** Manifests name a shared object as `project/name`. */
const projectName = accountName.refine((value) => !value.includes('/'), 'must not hold a slash');

const secret = z
  .string()
  .min(1, 'must not be empty')
  .max(1024)
  .refine(isStorable, 'must not hold a NUL or a broken Unicode character');

const chosenSecret = secret.min(
  MIN_PASSWORD_LENGTH,
  `must have at least ${MIN_PASSWORD_LENGTH} characters`,
);

/** Keystone's clients send null for a text that was left out. */
const note = text.nullable().transform((value) => value ?? '');

const onlyDomain = z.literal(DEFAULT_DOMAIN.id).nullish();

/** Clients send these even when empty. To accept a value would promise what is not done. */
const noOptions = z.strictObject({}).nullish();
const emptyList = z.array(z.unknown()).max(0, 'is not supported, and must be empty').nullish();

export const projectInput = z.strictObject({
  name: projectName,
  description: note.optional(),
  enabled: z.boolean().optional(),
  domain_id: onlyDomain,
  parent_id: onlyDomain,
  is_domain: z.literal(false).optional(),
  options: noOptions,
  tags: emptyList,
});
export const projectChanges = projectInput.partial();

export const userInput = z.strictObject({
  name: accountName,
  password: secret.nullish(),
  description: note.optional(),
  email: note.optional(),
  enabled: z.boolean().optional(),
  default_project_id: text.nullish(),
  project_id: text.nullish().describe('An older name of default_project_id'),
  domain_id: onlyDomain,
  options: noOptions,
});
export const userChanges = userInput.partial();

export const passwordChange = z.strictObject({ original_password: secret, password: chosenSecret });

export const assignmentInput = z.strictObject({
  user_id: text,
  project_id: text,
  role: z.enum(ROLES),
});

/** A role's id is its name. */
const roleReference = z
  .object({ id: z.enum(ROLES).optional(), name: z.enum(ROLES).optional() })
  .refine(({ id, name }) => id ?? name, 'needs an id or a name');

/** Keystone reads a time without a zone as UTC. */
const futureTime = z.iso
  .datetime({ local: true, offset: true, error: 'must be a time such as 2030-01-31T12:00:00Z' })
  .transform((value) => new Date(/(Z|[+-]\d\d:\d\d)$/.test(value) ? value : `${value}Z`))
  .refine((time) => time > new Date(), 'must be in the future');

export const credentialInput = z.strictObject({
  name: accountName,
  description: note.optional(),
  secret: chosenSecret.nullish(),
  expires_at: futureTime.nullish(),
  roles: z.array(roleReference).max(ROLES.length).nullish(),
  unrestricted: z.literal(false).nullish(),
  access_rules: emptyList,
});

const domainReference = z.object({ id: text.optional(), name: text.optional() });

const reference = z.object({
  id: text.optional(),
  name: text.optional(),
  domain: domainReference.optional(),
});
export type Reference = z.output<typeof reference>;

export const tokenRequest = z.object({
  identity: z.object({
    methods: z.tuple([z.enum(['password', 'token', 'application_credential'])], {
      error: 'must list exactly one of password, token and application_credential',
    }),
    password: z.object({ user: reference.extend({ password: secret }) }).optional(),
    token: z.object({ id: text }).optional(),
    application_credential: z
      .object({ id: text.optional(), name: text.optional(), user: reference.optional(), secret })
      .optional(),
  }),
  scope: z
    .union([z.literal('unscoped'), z.looseObject({ project: reference.optional() })])
    .nullish(),
});
export type TokenRequest = z.output<typeof tokenRequest>;

export const passwordSignIn = z.object({ name: accountName, password: secret });
