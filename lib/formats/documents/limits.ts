export interface DocumentLimits {
  bytes: number;
  nesting: number;
  /** In one document, counting those that other aliases repeat. */
  aliases: number;
}

export const DOCUMENT_LIMITS: DocumentLimits = { bytes: 8 * 2 ** 20, nesting: 64, aliases: 100 };
