import { EVAL_FIELDS } from '#schemas/matrix/row.schema.ts';
import { SCENARIOS, type Role, type Scenario } from '#schemas/project/configs/master.schema.ts';
import { cached, groupBy, without } from '../../core/collections.ts';
import { distinctFindings, type Diagnostic } from '../../core/diagnostic.ts';
import { canonical } from '../../core/digest.ts';
import type { Result } from '../../core/failures.ts';
import { isMap } from '../../core/values.ts';
import { expandAll } from '../../matrix/expand.ts';
import { isMultiNode } from '../../matrix/row.ts';
import { roleSettings } from '../../project/configs/entries.ts';
import { RECIPE_IMAGE_FIELDS } from '../../project/image.ts';
import type { Project } from '../../project/project.ts';
import type { Change } from '../change.ts';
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
  /** What differs in the changed points, as dotted paths. Those into the recipe start with `recipe.`. */
  fields: string[];
  /** The scenarios with added or changed points, which need measuring. */
  scenarios: Scenario[];
}

export interface Diff {
  configs: ConfigDiff[];
  /** Why configs of the head are left out. */
  faults: Diagnostic[];
}

function flatten(value: unknown, path: string, into: Map<string, string>): Map<string, string> {
  if (!isMap(value) || Object.keys(value).length === 0)
    return value === undefined ? into : into.set(path, canonical(value));
  for (const [key, inner] of Object.entries(value)) flatten(inner, path ? `${path}.${key}` : key, into);
  return into;
}

function fieldsOf({ sourced: { row }, recipe }: Point): Map<string, string> {
  const byName = (role: Role): object => ({
    ...role,
    'additional-settings':
      role['additional-settings'] && Object.fromEntries(roleSettings(role).map(({ name, value }) => [name, value])),
  });
  const roles = isMultiNode(row) ? { prefill: byName(row.prefill), decode: byName(row.decode) } : {};
  const fields = { ...without(row, 'conc', 'exp-name', ...EVAL_FIELDS), ...roles, recipe: recipe?.content };
  return flatten(fields, '', new Map());
}

function differences(before: Map<string, string>, after: Map<string, string>): string[] {
  return [...new Set([...after.keys(), ...before.keys()])].filter((field) => before.get(field) !== after.get(field));
}

/** Pairs old and new points of equal scenario and concurrency, most similar first. Returns what differs in each. */
function pair(gone: Point[], fresh: Point[]): string[][] {
  const slot = ({ conc, sourced }: Point): string => `${conc} ${sourced.located.scenario}`;
  const olds = groupBy(gone, slot);
  return [...groupBy(fresh, slot)].flatMap(([key, news]) => {
    const before = (olds.get(key) ?? []).map(fieldsOf);
    const after = before.length > 0 ? news.map(fieldsOf) : [];
    const candidates = before.flatMap((old) => after.map((now) => ({ old, now, fields: differences(old, now) })));
    const paired = new Set<object>();
    return candidates
      .sort((a, b) => a.fields.length - b.fields.length)
      .filter(({ old, now }) => !paired.has(old) && !paired.has(now) && paired.add(old).add(now))
      .map(({ fields }) => fields);
  });
}

/** One revision's points, expanded as they are asked for. */
class Points {
  private readonly known = new Map<string, Result<Point[]>>();

  constructor(private readonly project: Project) {}

  of(key: string): Result<Point[]> {
    return cached(this.known, key, () => this.expand(key));
  }

  /** The points of every config that could have one in common with the config `key` of another revision. */
  identitiesLike(other: Project, key: string): Set<string> {
    const { masters } = this.project;
    const fields = ['image', 'model', 'runner'].map((name) => ({ name, text: other.masters.fieldText(key, name) }));
    const alike = masters.keys
      .filter((each) => fields.every(({ text }) => text !== undefined && masters.block(each)?.mayMention(text)))
      .filter((each) => fields.every(({ name, text }) => masters.fieldText(each, name) === text));
    return new Set(alike.flatMap((candidate) => this.of(candidate).value ?? []).map(({ identity }) => identity));
  }

  private expand(key: string): Result<Point[]> {
    const { project } = this;
    if (!project.masters.has(key)) return { value: [] };
    project.recipes.prefetch(project.referencesOf(key));
    const rows = expandAll(project, [key], () => ({}));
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
    const pairs = pair(gone, fresh);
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
