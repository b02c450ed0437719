import { setKey, type Value, type ValueMap } from '../core/values.ts';
import type { ScalarNode, YamlNode } from './nodes.ts';

const NULLS = new Set(['', '~', 'null', 'Null', 'NULL']);
const TRUE = /^(true|True|TRUE|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(false|False|FALSE|no|No|NO|off|Off|OFF)$/;
const DECIMAL = /^[-+]?(0|[1-9][\d_]*|(\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?)$/;
const HEXADECIMAL = /^0x[\da-fA-F][\da-fA-F_]*$/;

export const isNull = (node: YamlNode): boolean =>
  node.kind === 'scalar' && node.plain && node.text.length <= 4 && NULLS.has(node.text);

export function booleanIn(text: string): boolean | undefined {
  if (TRUE.test(text)) return true;
  return FALSE.test(text) ? false : undefined;
}

export function numberIn(text: string): number | undefined {
  return DECIMAL.test(text) || HEXADECIMAL.test(text) ? Number(text.replaceAll('_', '')) : undefined;
}

function scalarValue(node: ScalarNode): Value {
  if (!node.plain) return node.text;
  return isNull(node) ? null : (numberIn(node.text) ?? booleanIn(node.text) ?? node.text);
}

/** What a node means without a schema: as in PyYAML, except that times, dates and octal numbers stay text. */
export function valueOf(node: YamlNode): Value {
  if (node.kind === 'scalar') return scalarValue(node);
  if (node.kind === 'list') return node.items.map(valueOf);
  const map: ValueMap = {};
  node.pairs.forEach((pair, key) => setKey(map, key, valueOf(pair.value)));
  return map;
}
