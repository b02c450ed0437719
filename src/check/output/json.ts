import type { Diagnostic, Place } from '../../core/diagnostic.ts';
import { RULES } from '../../core/rules.ts';

const position = ({ file, line, column, endColumn }: Place): object => ({ file, line, column, endColumn });

/** What `check --format json` prints. */
export function findingsJson(diagnostics: Diagnostic[]): object {
  return {
    diagnostics: diagnostics.map(({ rule, severity, message, place, config, recipe, hint, related, fix }) => ({
      rule,
      severity,
      message: message.en,
      ...position(place),
      config,
      recipe,
      hint: hint?.en,
      related: related?.map(position),
      fix,
      zh: { message: message.zh, hint: hint?.zh },
    })),
  };
}

const artifact = (file: string): object => ({ uri: file.split('/').map(encodeURIComponent).join('/') });

function location({ file, line, column, endColumn }: Place): object {
  return {
    physicalLocation: { artifactLocation: artifact(file), region: { startLine: line, startColumn: column, endColumn } },
  };
}

const level = (severity: Diagnostic['severity']): string => (severity === 'notice' ? 'note' : severity);

/** SARIF reads braces as placeholders and square brackets as links. */
const sarifText = (text: string): string => text.replace(/[{}]/g, '$&$&').replace(/[[\]]/g, '\\$&');

/** SARIF 2.1.0, as code scanning takes it. */
export function findingsSarif(diagnostics: Diagnostic[], version: string): object {
  const ofSite = diagnostics
    .filter(({ rule }) => !(rule in RULES))
    .map(({ rule, severity, message }) => [rule, { severity, summary: message.en }] as const);
  const rules = [...new Map([...Object.entries(RULES), ...ofSite])].map(([id, { summary, severity }]) => ({
    id,
    shortDescription: { text: summary },
    defaultConfiguration: { level: level(severity) },
  }));
  const results = diagnostics.map(({ rule, severity, message, hint, place, related, fix }) => ({
    ruleId: rule,
    level: level(severity),
    message: { text: sarifText(hint ? `${message.en}\nHint: ${hint.en}` : message.en) },
    locations: [location(place)],
    relatedLocations: related?.map((other, id) => ({ id, ...location(other) })),
    fixes: fix && [
      {
        description: { text: sarifText(fix.description) },
        artifactChanges: [
          {
            artifactLocation: artifact(place.file),
            replacements: fix.edits.map(({ start, end, text }) => ({
              deletedRegion: { charOffset: start, charLength: end - start },
              insertedContent: { text },
            })),
          },
        ],
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'sweepgate', version, rules } }, columnKind: 'utf16CodeUnits', results }],
  };
}
