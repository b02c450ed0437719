import { bisectLeft } from 'd3-array';
import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { YAML_LIMITS } from './limits.ts';

const PADDING = ' '.repeat(120);
const MOST_PADS = 2000;
/** An unindented line that looks like a key or an item starts a block. It never continues an open bracket or quote. */
const BLOCK_START = /^(?=- |[\w.-]+:\s)/m;

export interface Events {
  events: Event[];
  /** The text that the events' offsets refer to. */
  text: string;
  /** Turns such an offset into one of the file. */
  original: (offset: number) => number;
}

const parse = (text: string): Event[] => parseEvents(text, { maxDepth: YAML_LIMITS.depth });

/** The offset at which spaces are missing, if `error` is about missing spaces. */
function gapOf(error: unknown, text: string): number | undefined {
  if (!(error instanceof YAMLException) || !error.mark) return undefined;
  const at = error.mark.position;
  // Not `"Fix "#12" again"`, where a comment would cut off half of the text.
  if (/^([\]}]#|["']#(\s|$))/.test(text.slice(at - 1, at + 2))) return at;
  if (error.reason !== 'deficient indentation') return undefined;
  const start = text.lastIndexOf('\n', at - 1) + 1;
  return /^ *[^ \t]/.test(text.slice(start, start + PADDING.length)) ? start : undefined;
}

/** Throws for a block with any other fault. */
function firstGap(block: string): number | undefined {
  try {
    parse(block);
    return undefined;
  } catch (error) {
    const gap = gapOf(error, block);
    if (gap === undefined) throw error;
    return gap;
  }
}

/**
 * PyYAML lets a line inside brackets or quotes have any indentation, most often a closing `]` under its key,
 * and lets a comment touch a closing bracket or quote. The YAML standard does not, so spaces are put there before
 * parsing, which changes no value. Each such place costs another parse of its top-level block.
 * Undefined if there are too many.
 */
function withPadding(source: string): Events | undefined {
  const pads: number[] = [];
  let text = '';
  let reread = 0;
  for (let block of source.split(BLOCK_START)) {
    for (let gap = firstGap(block); gap !== undefined; gap = firstGap(block)) {
      pads.push(text.length + gap);
      block = block.slice(0, gap) + PADDING + block.slice(gap);
      reread += block.length;
      if (pads.length > MOST_PADS || reread > YAML_LIMITS.bytes) return undefined;
    }
    text += block;
  }
  return { events: parse(text), text, original: (offset) => offset - PADDING.length * bisectLeft(pads, offset) };
}

/** Throws js-yaml's error for text that PyYAML could not read either. */
export function eventsOf(text: string): Events {
  try {
    return { events: parse(text), text, original: (offset) => offset };
  } catch (error) {
    if (gapOf(error, text) === undefined) throw error;
    try {
      const padded = withPadding(text);
      if (padded) return padded;
    } catch {
      // A bracket or quote was left open. The first error shows best where to look.
    }
    throw error;
  }
}
