import { entriesOf, type EntrySite } from '../config/entries.ts';
import type { NamedConfig } from '../config/masters.ts';
import { finding, type Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Path } from '../document/nodes.ts';
import { canonical, without } from '../document/values.ts';
import { concurrencies } from '../matrix/concurrency.ts';

const apartFromConcurrency = (site: EntrySite): string =>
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
