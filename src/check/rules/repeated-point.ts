import { without } from '../../core/collections.ts';
import { finding, type Diagnostic } from '../../core/diagnostic.ts';
import { canonical } from '../../core/digest.ts';
import { concurrencies } from '../../matrix/concurrency.ts';
import { entriesOf, type LocatedEntry } from '../../project/configs/entries.ts';
import type { NamedConfig } from '../../project/configs/masters.ts';
import type { Path } from '../../yaml/nodes.ts';

const apartFromConcurrency = (site: LocatedEntry): string =>
  canonical({ ...without(site, 'path'), entry: without(site.entry, 'conc-list', 'conc-start', 'conc-end') });

/** In one list, or in two entries that are otherwise the same. */
export function* checkRepeatedPoints({ key, config, document }: NamedConfig): Generator<Diagnostic> {
  const seen = new Map<string, Path>();
  const sites = entriesOf(key, config);
  const all = sites.flatMap((site) => concurrencies(site));
  if (new Set(all).size === all.length) return;
  for (const site of sites) {
    const shared = apartFromConcurrency(site);
    for (const [index, conc] of concurrencies(site).entries()) {
      const path = site.entry['conc-list'] ? [...site.path, 'conc-list', index] : [...site.path, 'conc-start'];
      const first = seen.get(`${conc} ${shared}`);
      seen.set(`${conc} ${shared}`, first ?? path);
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
