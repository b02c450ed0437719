import path from 'node:path';
import { finding, isError, type Diagnostic } from '../../core/diagnostic.ts';
import { decode } from '../../core/encoding.ts';
import { expandAll } from '../../matrix/expand.ts';
import type { Change } from '../../plan/change.ts';
import { changedRecipesOf, namesFile } from '../../plan/diff/touched.ts';

/** Whether only a recipe's comments or layout changed. */
function saysTheSame(file: string, { base, head }: Change): boolean {
  const reference = path.posix.relative(head.root, file);
  const [before, after] = [base, head].map(({ recipes }) => recipes.file(reference)?.value?.whole.digest);
  return after !== undefined && after === before;
}

function unchecked(name: string, touched: string[], cause: Diagnostic, change: Change, config?: string): Diagnostic[] {
  const files = touched.filter((each) => !saysTheSame(each, change));
  const [file, ...others] = files;
  if (file === undefined) return [];
  const isDeleted = change.head.tree.stamp(file) === undefined;
  const more =
    others.length > 0 ? { en: ` and ${others.length} more`, zh: ` 等 ${files.length} 个文件` } : { en: '', zh: '' };
  const message = {
    en: `this change ${isDeleted ? 'deletes' : 'edits'} ${file}${more.en}, which \`${name}\` uses, but what that does to its points is unknown, since it can't be read: ${cause.message.en}`,
    zh: `本次变更${isDeleted ? '删除' : '修改'}了 \`${name}\` 使用的 ${file}${more.zh}，但该配置无法读取，因此无法确定对其测点的影响：${cause.message.zh}`,
  };
  const hint = { en: 'fix that fault in this change, or first', zh: '请在本次变更中或在此之前修复该问题' };
  // A config that only lacks a fact about its cluster has had its recipes checked, though its points are unknown.
  const severity = cause.rule === 'runner/hardware' ? 'warning' : undefined;
  return [finding('recipe/unchecked', cause.place, message, { config, hint, severity })];
}

/**
 * A fault that the base already had is only a warning. But while it keeps a config from being read, a change to that
 * config's recipes would pass unseen. `findings` are all others, and `recipes` are the touched ones.
 */
export function checkUnreadableUsers(
  keys: string[],
  recipes: string[],
  findings: Diagnostic[],
  change: Change,
): Diagnostic[] {
  const { head } = change;
  const errors = findings.filter(isError);
  const isReported = ({ place, message }: Diagnostic): boolean =>
    errors.some((error) => error.place.file === place.file && error.message.en === message.en);
  const ofConfigs = keys.flatMap((key) => {
    const files = changedRecipesOf(key, change, recipes);
    const faults = files.length > 0 ? (expandAll(head, [key]).error ?? []) : [];
    return faults[0] && !faults.some(isReported) ? unchecked(key, files, faults[0], change, key) : [];
  });
  const ofFiles = head.masters.faults.flatMap((fault) => {
    const { file } = fault.place;
    const text = decode(head.tree.read(file) ?? new Uint8Array());
    const named = recipes.filter((recipe) => namesFile(text, path.posix.relative(head.root, recipe)));
    return isReported(fault) ? [] : unchecked(file, named, fault, change);
  });
  return [...ofConfigs, ...ofFiles];
}
