import { EVENT_ID, getScalarValue, SCALAR_STYLE, YAMLException, type Event } from 'js-yaml';
import { InputError, toResult, type Result } from '../core/failures.ts';
import { eventsOf, type Events } from './events.ts';
import { YAML_LIMITS } from './limits.ts';
import type { ListNode, MapNode, Path, ScalarNode, YamlNode } from './nodes.ts';

export interface RepeatedKey {
  /** The path of the mapping that repeats it. */
  path: Path;
  first: ScalarNode;
  again: ScalarNode;
}

export interface Composed {
  /** Absent in a file of nothing but comments. */
  root: YamlNode | undefined;
  repeatedKeys: RepeatedKey[];
  hasAnchors: boolean;
}

export class ComposeError extends InputError {
  constructor(
    reason: string,
    readonly offset: number,
    readonly limit?: 'depth' | 'aliasedValues',
  ) {
    super(reason);
  }
}

/**
 * Turns YAML text into nodes that keep their offsets. The text starts at `offset` of its file.
 * If a key is repeated, the last value is used.
 */
export function compose(text: string, offset = 0): Result<Composed, ComposeError> {
  try {
    return toResult(ComposeError, () => new Composer(eventsOf(text), offset).document());
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const limit = error.reason.includes('maxDepth') ? 'depth' : undefined;
    return { error: new ComposeError(error.reason, error.mark?.position ?? 0, limit) };
  }
}

class Composer {
  private next = 0;
  private lastOffset = 0;
  private values = 0;
  private aliasedValues = 0;
  private readonly path: (string | number)[] = [];
  private readonly repeatedKeys: RepeatedKey[] = [];
  private readonly anchors = new Map<string, { node: YamlNode; values: number }>();

  private readonly text: string;
  private readonly events: Event[];
  private readonly original: Events['original'];

  constructor({ text, events, original }: Events, offset: number) {
    this.text = text;
    this.events = events;
    this.original = offset === 0 ? original : (at) => offset + original(at);
  }

  document(): Composed {
    const roots: YamlNode[] = [];
    while (this.events[this.next++]?.type === EVENT_ID.DOCUMENT) {
      while (!this.atEnd()) roots.push(this.node());
    }
    const [root, second] = roots.filter((node) => node.kind !== 'scalar' || node.text !== '');
    if (second) throw new ComposeError('a second document starts here, after `---`', second.start);
    return { root, repeatedKeys: this.repeatedKeys, hasAnchors: this.anchors.size > 0 };
  }

  /** Whether the current list, mapping or document ends here. If so, its end event is consumed. */
  private atEnd(): boolean {
    const atEnd = this.events[this.next]?.type === EVENT_ID.POP;
    if (atEnd) this.next++;
    return atEnd;
  }

  private node(): YamlNode {
    const event = this.events[this.next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) {
      throw new ComposeError('a value is missing', this.lastOffset);
    }
    if (event.type === EVENT_ID.ALIAS) return this.alias(event.anchorStart, event.anchorEnd);

    const tag = event.tagStart < 0 ? '' : this.text.slice(event.tagStart, event.tagEnd);
    if (tag && !/^!!(str|int|float|bool|null|seq|map|merge)$/.test(tag)) {
      const reason = `the tag ${tag} is not supported; quote text that starts with \`!\``;
      throw new ComposeError(reason, this.original(event.tagStart));
    }
    const valuesBefore = this.values++;
    let node: YamlNode;
    if (event.type === EVENT_ID.SCALAR) {
      const plain = tag ? tag !== '!!str' : event.style === SCALAR_STYLE.PLAIN;
      const empty = event.valueStart < 0;
      const start = empty ? this.lastOffset : this.original(event.valueStart);
      this.lastOffset = empty ? start : this.original(event.valueEnd);
      const text = empty ? '' : getScalarValue(this.text, event);
      node = { kind: 'scalar', text, plain, start, end: this.lastOffset };
    } else {
      this.lastOffset = this.original(event.start);
      node = event.type === EVENT_ID.SEQUENCE ? this.list(this.lastOffset) : this.map(this.lastOffset);
    }
    if (event.anchorStart >= 0) {
      const name = this.text.slice(event.anchorStart, event.anchorEnd);
      this.anchors.set(name, { node, values: this.values - valuesBefore });
    }
    return node;
  }

  private alias(start: number, end: number): YamlNode {
    const name = this.text.slice(start, end);
    const anchor = this.anchors.get(name);
    const at = this.original(start - 1);
    if (!anchor) throw new ComposeError(`*${name} has no anchor before it; quote text that starts with \`*\``, at);
    this.values += anchor.values;
    this.aliasedValues += anchor.values;
    if (this.aliasedValues > YAML_LIMITS.aliasedValues) throw new ComposeError('', at, 'aliasedValues');
    return anchor.node;
  }

  private child(step: string | number): YamlNode {
    this.path.push(step);
    const node = this.node();
    this.path.pop();
    return node;
  }

  private list(start: number): ListNode {
    const items: YamlNode[] = [];
    while (!this.atEnd()) items.push(this.child(items.length));
    return { kind: 'list', items, start };
  }

  private map(start: number): MapNode {
    const pairs: MapNode['pairs'] = new Map();
    let merged: MapNode['pairs'] | undefined;
    while (!this.atEnd()) {
      const key = this.node();
      if (key.kind !== 'scalar') throw new ComposeError('a key must be text, not a list or a mapping', key.start);
      const value = this.child(key.text);
      if (key.plain && key.text === '<<') {
        merged = new Map([...(merged ?? []), ...mergedPairs(key, value)]);
        continue;
      }
      const earlier = pairs.get(key.text);
      if (earlier) this.repeatedKeys.push({ path: [...this.path], first: earlier.key, again: key });
      pairs.set(key.text, { key, value });
    }
    return { kind: 'map', pairs: merged ? new Map([...merged, ...pairs]) : pairs, start };
  }
}

/** The pairs that `<<` merges in. If several mappings have a key, the first one wins. */
function mergedPairs(key: ScalarNode, value: YamlNode): MapNode['pairs'] {
  const sources = value.kind === 'list' ? value.items.toReversed() : [value];
  return new Map(
    sources.flatMap((source) => {
      if (source.kind !== 'map') throw new ComposeError('`<<` takes a mapping or a list of mappings', key.start);
      return [...source.pairs];
    }),
  );
}
