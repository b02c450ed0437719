import { distance } from 'fastest-levenshtein';
import { runnersValidator } from '#schemas/project/runners/runners.schema.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { childSchema, schemaAt, type JsonSchema } from '../../core/schema/validator.ts';
import { didYouMean, nearest } from '../../core/suggest.ts';
import { isVariableName } from '../../project/variables.ts';
import type { Document } from '../../yaml/document.ts';
import type { YamlNode } from '../../yaml/nodes.ts';

const keysOf = (node: YamlNode | undefined): string[] => (node?.kind === 'map' ? [...node.pairs.keys()] : []);

/** Sites add keys of their own, so only one that is a letter or two from a known key is taken for a typo. */
function isNearMiss(key: string, known: string): boolean {
  const typed = key.toLowerCase().replaceAll('_', '-');
  const isShuffled = typed.split('').sort().join() === known.split('').sort().join();
  return distance(typed, known) <= (known.length > 6 || isShuffled ? 2 : 1);
}

function* nearMisses(document: Document, path: string[], schema: JsonSchema | undefined): Generator<Diagnostic> {
  for (const key of keysOf(document.located(path))) {
    const inner = childSchema(schema, key);
    if (inner) yield* nearMisses(document, [...path, key], inner);
    const known = Object.keys(schema?.properties ?? {}).filter((name) => !inner && isNearMiss(key, name));
    if (nearest(key, known) === undefined) continue;
    const message = {
      en: `sweepgate does not know \`${key}\`, so it has no effect on jobs`,
      zh: `sweepgate 无法识别 \`${key}\`，该键不会对任务生效`,
    };
    const details = { hint: didYouMean(key, known), subject: [...path, key].join('.') };
    yield finding('runner/misspelt-key', document.place([...path, key]), message, details);
  }
}

function* badVariables(document: Document, path: string[]): Generator<Diagnostic> {
  for (const name of keysOf(document.located(path)).filter((key) => !isVariableName(key))) {
    const message = {
      en: `\`${name}\` is not a variable's name, so no job could start on this cluster`,
      zh: `\`${name}\` 不是有效的变量名，此集群上的任务都无法启动`,
    };
    yield finding('config/schema', document.place([...path, name]), message, { subject: [...path, name].join('.') });
  }
}

/** The keys of the runners file that its schema leaves open. */
export function* checkClusterKeys(document: Document): Generator<Diagnostic> {
  for (const id of keysOf(document.located(['clusters']))) {
    const slurm = ['clusters', id, 'slurm'];
    yield* nearMisses(document, slurm, schemaAt(runnersValidator.schema, slurm));
    yield* badVariables(document, ['clusters', id, 'env']);
    yield* badVariables(document, [...slurm, 'srt-slurm', 'env']);
  }
}
