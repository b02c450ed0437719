import path from 'node:path';
import picomatch from 'picomatch';
import { ARTIFACTS_FOLDER } from '#schemas/results/outcome.schema.ts';
import type { Bilingual } from '../../core/diagnostic.ts';
import { Failure, toResult } from '../../core/failures.ts';
import { uploadablePath } from '../../core/names.ts';
import { workOf } from '../../matrix/row.ts';
import { redactor } from '../launch/environment.ts';
import type { Assignment } from '../launch/launch.ts';
import type { JobOutputs } from './job-outputs.ts';
import { IS_LOG } from './logs.ts';
import type { RunSession } from './session.ts';

const LONGEST_LINE = 2 ** 20;

/** Hides secrets in a log of any size. It is cut between lines, so that no secret is cut in two. */
function* redacted(chunks: Iterable<Uint8Array>, redact: (text: string) => string): Generator<Uint8Array> {
  const decoder = new TextDecoder();
  let rest = '';
  for (const chunk of chunks) {
    const text = rest + decoder.decode(chunk, { stream: true });
    const lineEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    const cut = text.length - lineEnd > LONGEST_LINE ? text.length : lineEnd;
    rest = text.slice(cut);
    yield Buffer.from(redact(text.slice(0, cut)));
  }
  yield Buffer.from(redact(rest + decoder.decode()));
}

/** For each artifact in `results.artifacts`, maps each path inside the artifact to its source file. */
function contentsOf({ plan, job }: Assignment, { written }: JobOutputs): [name: string, files: Map<string, string>][] {
  const wanted = Object.entries(plan.settings.results.artifacts).filter(([, { jobs }]) =>
    jobs.includes(workOf(job.row)),
  );
  return wanted.map(([name, { files, from }]) => {
    const patterns = files.map((pattern) => pattern.replaceAll('{job}', job.id));
    const ignore = patterns.flatMap((pattern) => (pattern.startsWith('!') ? pattern.slice(1) : []));
    const include = patterns.filter((pattern) => !pattern.startsWith('!'));
    const matches = picomatch(include, { ignore });
    const found = from.flatMap((folder) =>
      [...written].flatMap(([file, source]): [string, string][] => {
        const inside = path.posix.relative(folder, file);
        return inside !== '' && !inside.startsWith('../') && matches(inside) ? [[inside, source]] : [];
      }),
    );
    return [`${name}_${job.id}`, new Map(found)];
  });
}

/** Copies the artifacts into `folder`, untruncated. A failed copy is only a warning, as the results are saved. */
export function keepSideArtifacts(
  { context: { files }, ports }: RunSession,
  assignment: Assignment,
  outputs: JobOutputs,
  folder: string,
): { names: string[]; warnings: Bilingual[] } {
  const redact = redactor(ports.env, assignment.plan.settings.launch.secrets);
  const artifacts = contentsOf(assignment, outputs).filter(([, contents]) => contents.size > 0);
  const warnings: Bilingual[] = [];
  for (const [name, contents] of artifacts) {
    const problems: string[] = [];
    for (const [file, source] of contents) {
      const target = path.join(folder, ARTIFACTS_FOLDER, name, uploadablePath(file));
      const keep = (): void =>
        IS_LOG.test(file) ? files.write(target, redacted(files.chunks(source), redact)) : files.copy(source, target);
      const { error } = toResult(Failure, keep);
      if (error) problems.push(error.message);
    }
    if (problems.length === 0) continue;
    warnings.push({
      en: `\`${name}\` lacks ${problems.length} of its ${contents.size} files: ${problems[0]}`,
      zh: `\`${name}\` 的 ${contents.size} 个文件中有 ${problems.length} 个未能保留：${problems[0]}`,
    });
  }
  return { names: artifacts.map(([name]) => name), warnings };
}
