export type Severity = 'error' | 'warning' | 'notice';

interface RuleInfo {
  severity: Severity;
  summary: string;
}

const error = (summary: string): RuleInfo => ({ severity: 'error', summary });
const warning = (summary: string): RuleInfo => ({ severity: 'warning', summary });

/** Every rule, with the severity that it has unless the settings say otherwise. The ids are a public interface. */
export const RULES = {
  'yaml/syntax': error('A file is not YAML that can be read.'),
  'yaml/conflict-marker': error('A file still contains the markers of a merge conflict.'),
  'yaml/duplicate-key': error('A mapping has the same key twice, so one value is lost.'),
  'yaml/ambiguous-number': error('A number has a leading zero, which YAML readers treat differently.'),
  'yaml/too-large': error('A file exceeds the limit on size, nesting or alias expansion.'),
  'yaml/punctuation': warning('A value has full-width punctuation, a curly quote or a full-width space.'),
  'config/schema': error('A config, the runners file or the settings do not match their schema.'),
  'config/duplicate': error('Two master files define the same config key.'),
  'config/repeated-point': warning('A concurrency is listed twice and would be measured twice.'),
  'config/reference': error("A config's `reference` names no config or variant, or one that the sweep leaves out."),
  'config/threshold': error("A config's `thresholds` name a threshold or a metric that does not exist."),
  'config/preset': warning('The repository has the layout of another preset than the one in force.'),
  'config/spelling': warning('A precision or framework differs from one in use only by case or punctuation.'),
  'config/setting-clash': warning('An entry gives one variable two values, of which the job gets only the last.'),
  'file/missing': error("A config's script, one of its files or patches, or its launcher does not exist."),
  'file/shared-change': warning('A launcher, another shared file or the set-up of a cluster changed.'),
  'file/shell-syntax': error('A shell script that jobs run, or a command of `serve`, has a syntax error.'),
  'file/backend': warning("A config's script never mentions its offloading backend."),
  'file/expired-patch': warning('A patch is past its date.'),
  'runner/unknown': error('A config asks for a runner label that is not declared.'),
  'runner/hardware': error('A worker does not fit its nodes, or a hardware fact that a row needs is missing.'),
  'runner/requirement': error('A cluster provides less than the config requires.'),
  'runner/partition': error("A runner is not in exactly one of its cluster's partitions."),
  'runner/fabric': error('A cluster lacks the field that a `@fabric` value stands for.'),
  'runner/misspelt-key': warning('A key under `slurm` is nearly a known one, and has no effect.'),
  'image/invalid': error('An image reference is malformed.'),
  'image/ephemeral': error('An image is on a registry that deletes images after a while.'),
  'image/moving-tag': warning('An image has a tag that moves, such as `latest`, and no digest.'),
  'image/unavailable': error('The registry does not have the tag or digest.'),
  'image/architecture': error("The image has no build for the cluster's CPU architecture."),
  'recipe/missing': error('The recipe file, or the variant selected in it, does not exist.'),
  'recipe/variant': error('No variant of a recipe, or more than one, is for a point.'),
  'recipe/fragment': error('A fragment sets a value that is filled in from its config.'),
  'recipe/unchecked': error("A change alters the recipe of a config that can't be read."),
  'recipe/image': error('A recipe runs another image than its config names.'),
  'recipe/gpus': error('An entry and its recipe count a different number of GPUs.'),
  'recipe/concurrency': error('An entry and its recipe list different concurrencies.'),
  'recipe/router': error('A config names another Dynamo version than its recipe installs.'),
  'recipe/lengths': error('An entry and its recipe have different sequence lengths.'),
  'recipe/workers': error('An entry and its recipe give a role different numbers of workers.'),
  'recipe/parallelism': warning("A role's `ep` or `dp-attn` is not what its recipe's flags give."),
  'recipe/engine': error('A recipe runs another engine than its config names.'),
  'recipe/speculation': error('An entry and its recipe disagree on speculative decoding.'),
  'recipe/precision': error('A recipe names another precision than its config.'),
  'recipe/invalid': error('A recipe has a malformed time limit or a value of the wrong type, or has no name.'),
  'recipe/model': error('A recipe names its model by an alias that the cluster does not have.'),
  'recipe/nodes': error("A recipe's workers do not fit its nodes, or its nodes are larger than the cluster's."),
  'recipe/selector': error('`CONFIG_FILE` names a bundle, but none of its variants.'),
  'recipe/residue': warning("A recipe, setting or script holds a private address or someone's home directory."),
  'changelog/schema': error('An added changelog entry does not match its schema.'),
  'changelog/link': error('An added entry links to something other than this pull request.'),
  'changelog/placeholder': warning('An added entry still has a placeholder for its link.'),
  'changelog/history': error('An old changelog entry was removed or altered.'),
  'changelog/unknown-key': error('An added entry names a config that does not exist.'),
  'changelog/no-jobs': error('An added entry selects no job.'),
  'changelog/missing-entry': error('A config has new points that no added entry asks to measure.'),
  'changelog/append-only': error('An append-only entry comes with a change that does more than add points.'),
  'changelog/retired': error('A retired entry names a config that the change does not remove.'),
  'changelog/position': warning('An added entry is not at the end of the changelog.'),
  'changelog/format': warning("The change alters the changelog's whitespace."),
  'changelog/comment-cut': warning('An unquoted # turns the rest of a description into a comment.'),
  'label/conflict': error('Labels ask for things that exclude each other.'),
  'plan/budget': error('The sweep needs more GPU-hours than the budget allows without approval.'),
  'plan/size': warning('The sweep is too large for one workflow run.'),
} satisfies Record<string, RuleInfo>;

export type BuiltInRule = keyof typeof RULES;
/** A site's own rules are in the setting `checks.rules`. */
export type RuleId = BuiltInRule | `site/${string}`;
