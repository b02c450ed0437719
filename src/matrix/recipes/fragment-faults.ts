import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { isMap } from '../../core/values.ts';
import { isSingleNode, type LocatedEntry } from '../../project/configs/entries.ts';
import type { RecipeFile } from '../../project/recipes/recipe-file.ts';
import type { Recipe } from '../../project/recipes/recipe.ts';
import { ROLE_FIELDS, SHARED_FIELDS, WORKER_FIELDS } from '../fields.ts';
import { isMultiNode, type SourcedRow } from '../row.ts';
import { fillsRoles, recipeRoles } from './fill.ts';

const ENV = ['benchmark', 'env'];

const FILLED_IN = [
  'model.path model.container model.precision identity.model.repo identity.container.image benchmark.concurrencies',
  'telemetry.enabled telemetry.dcgm_exporter.port',
].flatMap((line) => line.split(' ').map((key) => key.split('.')));

/** The variables that a job gets beside those of the field table. */
const JOB_VARIABLES = {
  all: 'CONC CONC_LIST DISAGG DURATION MAX_MODEL_LEN KV_OFFLOAD_BACKEND TOTAL_CPU_DRAM_GB IS_AGENTIC SCENARIO_TYPE RUN_EVAL EVAL_ONLY',
  'fixed-seq-len': 'ISL OSL RANDOM_RANGE_RATIO USE_CHAT_TEMPLATE',
  'agentic-coding': 'RESULT_DIR AGENTIC_OUTPUT_DIR HF_HUB_CACHE HUGGINGFACE_HUB_CACHE',
};

/** With these, a single-node variant says which point it is for. */
const POINT_VARIABLES = ['KV_OFFLOADING', 'TOTAL_CPU_DRAM_GB', 'SPEC_DECODING'];

function jobVariables({ scenario, entry }: LocatedEntry): string[] {
  const ofRoles = ['PREFILL', 'DECODE'].flatMap((role) =>
    ROLE_FIELDS.map(({ roleVariable }) => `${role}_${roleVariable}`),
  );
  const ofWorkers = isSingleNode(entry)
    ? ['GPU_COUNT', ...WORKER_FIELDS.flatMap(({ variable }) => variable || [])]
    : ofRoles;
  const own = `${JOB_VARIABLES.all} ${JOB_VARIABLES[scenario]}`.split(' ');
  const all = [...SHARED_FIELDS.flatMap(({ variable }) => variable || []), ...ofWorkers, ...own];
  return isSingleNode(entry) ? all.filter((name) => !POINT_VARIABLES.includes(name)) : all;
}

/** The values that a fragment sets though they come from its config. The launcher refuses them in any block of the file. */
export function fragmentFaults({ document, selectors }: RecipeFile, located: LocatedEntry): Diagnostic[] {
  const keys = [...FILLED_IN, ...jobVariables(located).map((name) => [...ENV, name])];
  const blocks = selectors.length > 0 ? [...document.blocks.keys()].map((block) => [block]) : [[]];
  return blocks.flatMap((block) => {
    const mayNameItsPoint = isSingleNode(located.entry) && block.length > 0 && block[0] !== 'base';
    const set = keys.filter((key) => document.located([...block, ...key]) && !(mayNameItsPoint && key[2] === 'CONC'));
    return set.map((key) => {
      const name = key.join('.');
      const message = {
        en: `a fragment may not set \`${name}\`, which is filled in for each job; the launcher refuses it even if the value is right`,
        zh: `配方片段不能设置 \`${name}\`，它会按每个任务自动填入；即使取值正确，启动器也会拒绝`,
      };
      const hint = {
        en: 'remove it; `sweepgate recipe KEY` shows the recipe as it will run',
        zh: '请删除此项；`sweepgate recipe KEY` 可显示实际运行的配方',
      };
      return finding('recipe/fragment', document.place([...block, ...key]), message, {
        hint,
        subject: [...block, name].join('.'),
      });
    });
  });
}

/** A row that decides its recipe's roles needs a recipe with exactly those. */
export function roleFaults(recipe: Recipe, { row, config, located }: SourcedRow): Diagnostic[] {
  if (!isMultiNode(row) || !fillsRoles(recipe, row)) return [];
  const written = recipe.get('roles');
  const [has, needs] = [Object.keys(isMap(written) ? written : {}), recipeRoles(row).map(([name]) => name)].map(
    (names) => names.sort().join(', '),
  );
  if (has === needs) return [];
  const message = {
    en: `this entry has the roles \`${needs}\`, but its recipe has ${has ? `\`${has}\`` : 'none'}, so the launcher would refuse the job`,
    zh: `此条目的角色是 \`${needs}\`，而其配方${has ? `的角色是 \`${has}\`` : '没有角色'}，启动器会拒绝该任务`,
  };
  return [
    finding('recipe/variant', config.document.place(located.path), message, { related: [recipe.place('roles')] }),
  ];
}
