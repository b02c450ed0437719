import type { CommandSyntax } from '../comment/parse.ts';

export const REUSE_SYNTAX: CommandSyntax = {
  '/use': {
    argument: /^[1-9]\d{0,14}$/,
    usage: () => ({ en: "`/use` takes a run's id and nothing else", zh: '`/use` 之后须且只能写一个运行 ID' }),
  },
  '/reuse-sweep-run': {
    argument: /^([1-9]\d{0,14})?$/,
    usage: () => ({
      en: "`/reuse-sweep-run` takes a run's id or nothing",
      zh: '`/reuse-sweep-run` 之后只能写一个运行 ID，或者留空',
    }),
  },
};
