import { COLOURS } from './looks.ts';

export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2128; --soft: #59636e; --line: #e1e5ea;
  --passed: #1a7f37; --warn: #8a5a00; --marked: #d4a72c; --failed: #cf222e; --link: #0969da }
@media (prefers-color-scheme: dark) { :root { --page: #0d1117; --card: #161b22; --ink: #e6edf3; --soft: #9ba5b0;
  --line: #30363d; --passed: #3fb950; --warn: #d29922; --failed: #ff7b72; --link: #58a6ff } }
* { box-sizing: border-box }
body { max-width: 1000px; margin: 0 auto; padding: 20px 16px 40px; background: var(--page); color: var(--ink);
  font: 15px/1.55 system-ui, "Segoe UI", "PingFang SC", "Noto Sans CJK SC", "Microsoft YaHei", sans-serif }
body:has(#en:checked) .page [lang="zh-Hans"], body:has(#zh:checked) .page [lang="en"] { display: none }
header { display: flex; gap: 16px; align-items: center; justify-content: space-between }
h1 { margin: 0; font-size: 22px }
h2 { margin: 0 0 8px; font-size: 16px; overflow-wrap: anywhere }
h3 { margin: 12px 0 0; font-size: 13px; font-weight: 600 }
.origin { margin: 0 }
header p, .origin, figcaption, small { color: var(--soft); font-size: 13px; font-weight: 400 }
p, ul { margin: 6px 0 }
a { color: var(--link) }
code, pre { font: 0.9em ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; overflow-wrap: anywhere }
pre { margin: 4px 0 12px; padding: 10px; border-radius: 6px; background: var(--page); white-space: pre-wrap }
summary { cursor: pointer }
nav { display: flex; flex: none; border: 1px solid var(--line); border-radius: 7px; background: var(--card) }
nav input { position: absolute; opacity: 0 }
nav label { padding: 3px 12px; border-radius: 6px; cursor: pointer }
nav :checked + label { background: var(--ink); color: var(--card) }
nav :focus-visible + label { outline: 2px solid var(--link); outline-offset: 2px }
section, .config { margin-top: 14px; padding: 14px 20px; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.config:not([open]) { margin-top: 4px; padding-block: 4px }
.config > summary h2 { display: inline; margin-right: 6px }
.config > div { scroll-margin-top: 90px }
.index { max-height: 19em; margin: 0; padding-left: 2.6em; overflow-y: auto; overflow-wrap: anywhere }
.index li::marker { color: var(--soft); font-size: 13px }
.index a { margin-right: 6px; text-decoration: none }
.verdict { border-left: 4px solid var(--soft) }
.verdict.passed { border-left-color: var(--passed) }
.verdict.marked, .verdict.accepted { border-left-color: var(--marked) }
.verdict.failed { border-left-color: var(--failed) }
.verdict ul { padding-left: 20px }
.scroll { overflow-x: auto }
figure { margin: 0 }
table { width: 100%; margin-top: 6px; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 8px; border-bottom: 1px solid var(--line); text-align: right; vertical-align: top }
thead th { color: var(--soft); font-weight: 600 }
td small { font-size: 12px; white-space: nowrap }
thead small, small.noise { display: block; font-size: 11px; line-height: 1.2 }
tbody tr:hover td { background: var(--page) }
th:first-child, td:first-child { text-align: left }
tbody th { padding-top: 10px; font-weight: 400 }
th:first-child, td:first-child { word-break: keep-all }
.note td, .mean { color: var(--soft) }
tr:has(+ .note) td { border-bottom: 0; padding-bottom: 0 }
.warn small, small.warn { color: var(--warn); font-weight: 600 }
.fail small, small.fail { color: var(--failed); font-weight: 600 }
.axis { margin: 8px 0 0; font-size: 12px }
.axis.x { margin: 0; text-align: center }
.plot { padding: 10px 22px 22px 40px }
svg { overflow: visible }
.chart { display: block; width: 100%; height: 250px }
.trend .plot { max-width: 520px; padding-bottom: 8px }
.trend svg.plotted { display: block; width: 100%; height: 44px }
.trend figcaption { font-size: 12px }
text { fill: var(--soft); font-size: 11px }
text.label { paint-order: stroke; stroke: var(--card); stroke-width: 3 }
path { vector-effect: non-scaling-stroke }
.grid { stroke: var(--line) }
.step { stroke: var(--marked); stroke-dasharray: 3 2 }
.move { stroke: var(--series); opacity: 0.35 }
.front, .timeline { fill: none; stroke: var(--series, var(--ink)); stroke-width: 1.5; stroke-linejoin: round }
.front.before { stroke: var(--soft); stroke-dasharray: 4 4 }
.dot { fill: var(--series, var(--ink)); stroke: var(--card) }
.dot.before { fill: var(--card); stroke: var(--series, var(--soft)); stroke-width: 1.5 }
.chart .dot:hover { transform: scale(1.5) }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; justify-content: center; padding: 0; list-style: none; color: var(--ink) }
.key { width: 24px; height: 12px; margin-right: 4px; vertical-align: -1px }
figcaption p { margin-top: 0; text-align: center }
${COLOURS.map((colour, index) => `.s${index} { --series: ${colour} }`).join('\n')}
@media (max-width: 640px) {
  body { padding: 12px 6px 30px }
  section, .config { padding-inline: 8px }
  th, td { padding-inline: 3px }
  td small, .index small, summary small { display: block }
  td small, td small.noise { white-space: normal }
  small.noise { font-size: 10px }
}
@media print { nav { display: none } .index { max-height: none } figure, tr { break-inside: avoid } }
`;
