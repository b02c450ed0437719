/** Okabe and Ito's colours, which colour-blind readers can distinguish, without the yellow and the black. */
export const SERIES_COLOURS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9'];

export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1c2128; --soft: #59636e; --line: #e1e5ea;
  --passed: #1a7f37; --warn: #8a5a00; --failed: #cf222e; --link: #0969da }
@media (prefers-color-scheme: dark) { :root { --page: #0d1117; --card: #161b22; --ink: #e6edf3; --soft: #9ba5b0;
  --line: #30363d; --passed: #3fb950; --warn: #d29922; --failed: #ff7b72; --link: #58a6ff } }
* { box-sizing: border-box }
body { max-width: 1000px; margin: 0 auto; padding: 20px 16px 40px; background: var(--page); color: var(--ink);
  font: 15px/1.55 system-ui, "Segoe UI", "PingFang SC", "Noto Sans CJK SC", "Microsoft YaHei", sans-serif }
body:has(#en:checked) .page [lang="zh-Hans"], body:has(#zh:checked) .page [lang="en"] { display: none }
header { display: flex; gap: 16px; align-items: center; justify-content: space-between }
h1 { margin: 0; font-size: 22px }
h2 { margin: 0 0 8px; font-size: 16px; overflow-wrap: anywhere }
.origin { margin: -6px 0 6px }
h2 small, header p, .origin, figcaption { color: var(--soft); font-size: 13px; font-weight: 400 }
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
section { margin-top: 14px; padding: 14px 20px; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.verdict { border-left: 4px solid var(--soft) }
.verdict.passed { border-left-color: var(--passed) }
.verdict.failed { border-left-color: var(--failed) }
.scroll, figure { margin: 0; overflow-x: auto }
table { width: 100%; margin-top: 6px; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums }
th, td { padding: 5px 8px; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap }
th { color: var(--soft); font-weight: 600; vertical-align: top }
th small { display: block; font-weight: 400; line-height: 1.1 }
tr:last-child td { border-bottom: 0 }
tbody tr:hover { background: var(--page) }
.text { text-align: left }
.note { color: var(--soft) }
td small { color: var(--soft); font-size: 12px }
td.warn small { color: var(--warn); font-weight: 600 }
td.fail small { color: var(--failed); font-weight: 600 }
.chart { display: block; min-width: 640px }
text { fill: var(--soft); font-size: 11px }
text.axis { fill: var(--ink); font-size: 12px }
text.label { paint-order: stroke; stroke: var(--card); stroke-width: 3 }
.grid { stroke: var(--line) }
.move { stroke: var(--series); opacity: 0.35 }
.front { fill: none; stroke: var(--ink); stroke-width: 1.5; stroke-linejoin: round }
.front.before { stroke: var(--soft); stroke-dasharray: 4 4 }
circle { fill: var(--series, var(--ink)); stroke: var(--card) }
circle.before { fill: var(--card); stroke: var(--series, var(--soft)); stroke-width: 1.5 }
.chart circle:hover { r: 7px }
.legend { display: flex; flex-wrap: wrap; gap: 2px 16px; justify-content: center; padding: 0; list-style: none; color: var(--ink) }
.legend svg { width: 24px; height: 12px; margin-right: 4px; vertical-align: -1px }
figcaption p { margin-top: 0; text-align: center }
${SERIES_COLOURS.map((colour, index) => `.s${index} { --series: ${colour} }`).join('\n')}
@media print { nav { display: none } figure, tr { break-inside: avoid } }
`;
