import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { YAML_LIMITS } from './limits.ts';

const PADDING = ' '.repeat(120);
const MOST_PADDED_LINES = 2000;

export interface Events {
  events: Event[];
  /** The text that the events' offsets refer to. */
  text: string;
  /** Turns such an offset into one of the file. */
  original: (offset: number) => number;
}

const parse = (text: string): Event[] => parseEvents(text, { maxDepth: YAML_LIMITS.depth });

/** Where the first line that is indented too little starts, if that is what stops the parser. */
function shallowLine(text: string, from: number): number | undefined {
  try {
    parse(text.slice(from));
    return undefined;
  } catch (error) {
    if (!(error instanceof YAMLException) || error.reason !== 'deficient indentation' || !error.mark) return undefined;
    const start = text.lastIndexOf('\n', from + error.mark.position - 1) + 1;
    // A line at the margin that reads as a key or an item is taken for one, and for a sign of something left open.
    return /^(?!- |[\w.-]+:\s) *[^ \t]/.test(text.slice(start, start + PADDING.length)) ? start : undefined;
  }
}

function topLevelLineBefore(text: string, offset: number): number {
  let start = offset;
  do start = text.lastIndexOf('\n', start - 2) + 1;
  while (start > 0 && !/[\w-]/.test(text.charAt(start)));
  return start;
}

/**
 * PyYAML lets a line inside brackets or quotes stand as far left as it likes, most often a closing `]` under its key.
 * The YAML standard does not, so such lines are indented before parsing, which changes no value.
 */
function withPadding(source: string): Events {
  const pads: number[] = [];
  let text = source;
  let line = shallowLine(text, 0);
  while (line !== undefined && pads.length < MOST_PADDED_LINES) {
    pads.push(line);
    text = text.slice(0, line) + PADDING + text.slice(line);
    line = shallowLine(text, topLevelLineBefore(text, line));
  }
  const original = (offset: number): number =>
    offset - PADDING.length * (pads.findLastIndex((pad) => pad < offset) + 1);
  return { events: parse(text), text, original };
}

/** Throws js-yaml's error for text that PyYAML could not read either. */
export function eventsOf(text: string): Events {
  try {
    return { events: parse(text), text, original: (offset) => offset };
  } catch (error) {
    if (!(error instanceof YAMLException) || error.reason !== 'deficient indentation') throw error;
    try {
      return withPadding(text);
    } catch {
      // Then a bracket or quote was left open, and the first error is the nearest to it.
      throw error;
    }
  }
}
