import { cross } from 'd3-array';
import { without } from '../../core/collections.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { canonical } from '../../core/digest.ts';
import { concurrencies } from '../../matrix/concurrency.ts';
import { entriesOf, type LocatedEntry } from '../../project/configs/entries.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import type { Path } from '../../yaml/nodes.ts';
import { combinationsOf } from '../../project/configs/params.ts';

const apartFromConcurrency = (located: LocatedEntry): string =>
  canonical({
    ...without(located, 'path'),
    entry: without(located.entry, 'conc-list', 'conc-start', 'conc-end', 'params'),
  });

/** In one list, or in two entries that are otherwise the same. */
export function* checkRepeatedPoints({ key, config, document }: NamedConfig): Generator<Diagnostic> {
  const seen = new Map<string, Path>();
  const entries = entriesOf(key, config);
  const all = entries.flatMap((located) => concurrencies(located));
  if (new Set(all).size === all.length) return;
  for (const located of entries) {
    const shared = apartFromConcurrency(located);
    const variants = combinationsOf(config, located).map((params) => shared + canonical(params ?? {}));
    for (const [[index, conc], variant] of cross([...concurrencies(located).entries()], variants)) {
      const path = located.entry['conc-list'] ? [...located.path, 'conc-list', index] : [...located.path, 'conc-start'];
      const first = seen.get(`${conc} ${variant}`);
      seen.set(`${conc} ${variant}`, first ?? path);
      if (!first) continue;
      const message = {
        en: `concurrency ${conc} is listed twice for this topology, and would be measured twice`,
        zh: `此拓扑重复列出了并发 ${conc}，它会被测量两次`,
      };
      const hint = { en: 'remove one of them', zh: '请删除其中一个' };
      yield finding('config/repeated-point', document.place(path), message, { hint, related: [document.place(first)] });
    }
  }
}
