import type { OidcSettings } from '@/lib/auth/oidc-claims';
import { OidcClient } from '@/lib/auth/oidc-client';
import { coalesce } from '@/lib/backends/coalesce';
import {
  type CheckContext,
  checkWithProvider,
  claimCheck,
  isCheckDue,
  lapseMappedRoles,
} from '@/lib/identity/oidc-checks';

const EVERY_MS = 60_000;
const CHECKS_AT_ONCE = 4;

/** Only the message: the rest of an error can hold the provider's tokens. */
const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : 'unknown');

/** Follows the provider between sign-ins. Every server runs one, and they share the work. */
export class OidcChecker {
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;
  readonly run = coalesce(() => this.checkAndSleep());

  /** Roles lapse without `oidc` too: switching it off must not make them permanent. */
  constructor(
    private readonly context: CheckContext,
    private readonly oidc: OidcSettings | undefined,
  ) {}

  /** Waits for checks under way, whose new refresh tokens would be lost. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.run();
  }

  private async checkAndSleep(): Promise<void> {
    clearTimeout(this.timer);
    const { context, oidc } = this;
    // Asking comes first, so that nothing lapses only because no server ran.
    if (oidc && !this.isClosed) {
      await this.askProvider(oidc).catch((error: unknown) =>
        context.log.warn({ reason: reasonOf(error) }, 'Could not ask the OIDC provider'),
      );
    }
    if (this.isClosed) return;
    await lapseMappedRoles(context).catch((err: unknown) =>
      context.log.error({ err }, 'Could not check for lapsed OIDC roles; trying again'),
    );
    this.timer = setTimeout(() => void this.run(), EVERY_MS);
  }

  private async askProvider(oidc: OidcSettings): Promise<void> {
    const { db, log } = this.context;
    if (!(await isCheckDue(db, oidc.issuer))) return;
    const client = await OidcClient.discover(oidc);
    const dueBy = new Date();
    const reasons: string[] = [];
    const fail = (error: unknown): void => void reasons.push(reasonOf(error));
    const work = async (): Promise<void> => {
      while (!this.isClosed) {
        const due = await claimCheck(db, oidc.issuer, dueBy);
        if (!due) return;
        await checkWithProvider(this.context, client, due).catch(fail);
      }
    };
    await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, () => work().catch(fail)));
    if (reasons.length === 0) return;
    const facts = { users: reasons.length, reasons: [...new Set(reasons)] };
    log.warn(facts, 'Could not check some users with the OIDC provider; trying again');
  }
}
