import { SCENARIOS, type Scenario } from '#schemas/project/configs/master.schema.ts';
import { cached } from '../../core/collections.ts';
import { distinctFindings, type Diagnostic } from '../../core/diagnostic.ts';
import type { Result } from '../../core/failures.ts';
import { expandAll } from '../../matrix/expand.ts';
import { RECIPE_IMAGE_FIELDS } from '../../project/image.ts';
import type { Project } from '../../project/project.ts';
import type { Change } from '../change.ts';
import { assertFewEnoughPoints } from '../limits.ts';
import { pairPoints } from './pairs.ts';
import { pointsOf, type Point } from './points.ts';
import { touchedKeys } from './touched.ts';

/** How one config's points differ between two revisions. */
export interface ConfigDiff {
  config: string;
  added: number;
  removed: number;
  changed: number;
  unchanged: number;
  /** Points that came from, or went to, another config as they were. */
  moved: number;
  /** What differs in the changed points, as dotted paths and files. Paths into the recipe start with `recipe.`. */
  fields: string[];
  /** The scenarios with added or changed points, which need measuring. */
  scenarios: Scenario[];
}

export interface Diff {
  configs: ConfigDiff[];
  /** Why configs of the head are left out. */
  faults: Diagnostic[];
}

/** One revision's points, expanded as they are asked for. */
class Points {
  private readonly known = new Map<string, Result<Point[]>>();
  private readonly identities = new Map<string, Set<string>>();

  constructor(private readonly project: Project) {}

  of(key: string): Result<Point[]> {
    return cached(this.known, key, () => this.expand(key));
  }

  /** The points of every config that could have one in common with the config `key` of another revision. */
  identitiesLike(other: Project, key: string): Set<string> {
    const { masters } = this.project;
    const fields = ['image', 'model', 'runner'].map((name) => ({ name, text: other.masters.fieldText(key, name) }));
    return cached(this.identities, JSON.stringify(fields), () => {
      const alike = masters.keys
        .filter((each) => fields.every(({ text }) => text !== undefined && masters.block(each)?.mayMention(text)))
        .filter((each) => fields.every(({ name, text }) => masters.fieldText(each, name) === text));
      return new Set(alike.flatMap((candidate) => this.of(candidate).value ?? []).map(({ identity }) => identity));
    });
  }

  private expand(key: string): Result<Point[]> {
    const { project } = this;
    if (!project.masters.has(key)) return { value: [] };
    project.recipes.prefetch(project.referencesOf(key));
    const rows = expandAll(project, [key]);
    return rows.error ? rows : { value: pointsOf(rows.value, project) };
  }
}

function lacking(points: Point[], others: Point[]): Point[] {
  const identities = new Set(others.map(({ identity }) => identity));
  return points.filter(({ identity }) => !identities.has(identity));
}

/** Compares the points of two revisions. A config that can't be expanded in the base has no points there. */
export function diffChange(change: Change, keys = touchedKeys(change)): Diff {
  const { base, head } = change;
  for (const project of [head, base]) assertFewEnoughPoints(project, keys);
  const [basePoints, headPoints] = [new Points(base), new Points(head)];
  for (const project of [base, head]) project.recipes.prefetch(keys.flatMap((key) => project.referencesOf(key)));
  const faults: Diagnostic[] = [...head.masters.faults];
  const configs = keys.flatMap((key): ConfigDiff | [] => {
    const { value: after, error: unreadable = [] } = headPoints.of(key);
    faults.push(...unreadable);
    // A config may seem gone only because its file can't be read.
    if (!after || (!head.masters.has(key) && head.masters.faults.length > 0)) return [];
    const before = basePoints.of(key).value ?? [];
    const [onlyBefore, onlyAfter] = [lacking(before, after), lacking(after, before)];
    if (onlyBefore.length + onlyAfter.length === 0) return [];

    const stillThere = onlyBefore.length > 0 ? headPoints.identitiesLike(base, key) : undefined;
    const wasThere = onlyAfter.length > 0 ? basePoints.identitiesLike(head, key) : undefined;
    const gone = onlyBefore.filter(({ identity }) => !stillThere?.has(identity));
    const fresh = onlyAfter.filter(({ identity }) => !wasThere?.has(identity));
    const pairs = pairPoints(gone, fresh);
    return {
      config: key,
      added: fresh.length - pairs.length,
      removed: gone.length - pairs.length,
      changed: pairs.length,
      unchanged: after.length - onlyAfter.length,
      moved: onlyBefore.length - gone.length + onlyAfter.length - fresh.length,
      fields: [...new Set(pairs.flat())].sort(),
      scenarios: SCENARIOS.filter((scenario) => fresh.some(({ sourced }) => sourced.located.scenario === scenario)),
    };
  });
  return { configs, faults: distinctFindings(faults) };
}

/** The fields that say which image runs: the config's, the recipe's, and the engine version that the recipe records for it. */
export function isImageField(field: string): boolean {
  const recordsEngine = /^recipe\.identity\.frameworks\.(?!dynamo$)/.test(field);
  return field === 'image' || recordsEngine || RECIPE_IMAGE_FIELDS.some((keys) => field === `recipe.${keys.join('.')}`);
}

/** What changed in a config besides the `allowed` fields and those below them. Added and removed points count as `conc`. */
export function changesBeyond({ added, removed, fields }: ConfigDiff, allowed: readonly string[]): string[] {
  const covers = (name: string, field: string): boolean =>
    field === name || field.startsWith(`${name}.`) || (name === 'image' && isImageField(field));
  const changed = added + removed > 0 ? ['conc', ...fields] : fields;
  return changed.filter((field) => !allowed.some((name) => covers(name, field)));
}
