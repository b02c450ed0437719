import { groupBy } from '../core/collections.ts';
import type { Diagnostic } from '../core/diagnostic.ts';
import type { Settings } from '../project/settings/settings.schema.ts';

const rank = ({ severity }: Diagnostic): number => ['error', 'warning', 'notice'].indexOf(severity);

function withConfiguredSeverity(diagnostic: Diagnostic, settings: Settings): Diagnostic {
  const wanted = settings.checks.severity[diagnostic.rule];
  // A notice says that something was not checked, which no setting turns into a failure.
  if (wanted === undefined || diagnostic.severity === 'notice' || (diagnostic.downgradeReason && wanted === 'error'))
    return diagnostic;
  return { ...diagnostic, severity: wanted };
}

function withDowngradeReason(diagnostic: Diagnostic): Diagnostic {
  const { message, downgradeReason: reason } = diagnostic;
  if (!reason) return diagnostic;
  return { ...diagnostic, message: { en: `${message.en} (${reason.en})`, zh: `${message.zh}（${reason.zh}）` } };
}

/** Such a fault is one cause, however many configs use the recipe or the cluster. */
const SHARED_CAUSE = /^(yaml\/|runner\/(partition|fabric)$)/;

function causeOf({ rule, place, config, related, message }: Diagnostic): string {
  const about = SHARED_CAUSE.test(rule) ? [] : [config, related?.[0]];
  return JSON.stringify([rule, place.file, place.line, place.column, message.en, about]);
}

/** Applies the settings' severities, reports each cause once, and puts the errors first. */
export function finalizeDiagnostics(diagnostics: Diagnostic[], settings: Settings): Diagnostic[] {
  const worstFirst = diagnostics
    .map((diagnostic) => withConfiguredSeverity(diagnostic, settings))
    .sort((a, b) => rank(a) - rank(b));
  const byFile = ({ place: a }: Diagnostic, { place: b }: Diagnostic): number =>
    Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line;
  return [...groupBy(worstFirst, causeOf).values()]
    .map(([worst]) => withDowngradeReason(worst))
    .sort((a, b) => rank(a) - rank(b) || byFile(a, b));
}
