import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{MARKS,RESULT_WORDS,REUSED_ARTIFACT,alignmentOf,baselineSources,candidateBaseline,cellOf,cellText,changeText,columnName,columnsOf,comparison,deltaText,figureText,findBaseline,findFrozenBaseline,freeze,frozenArtifact,gapOf,heading,inBoth,isEval,isFreezable,levelOf,noiseText,noteOf,originText,pairedPoints,parseReference,proseStyle,referenceIn,referenceView,rounded,sectionMarkdown,seriesChange,seriesTable,shownMetrics,shownVerdict,sideBySide,summarisedSeries,sweepProse,sweepSection,tablesOf,targetText,
verdictLine,worstPoints}from"./chunks/chunk-FJTD2ZHZ.js";import"./chunks/chunk-NAHAGV7R.js";import{runOf,runText,sweepId}from"./chunks/chunk-A5ELJ4HV.js";import{PATCHED}from"./chunks/chunk-PCEV3A23.js";import{collect,writeArtifact,writeSweepArtifacts}from"./chunks/chunk-7CPYOIML.js";import{changelogArtifact}from"./chunks/chunk-SWIZBNIY.js";import{levelsOf,originsOf,summaryOf,sweepFrom,unscaled,variantOf,withAcceptance}from"./chunks/chunk-SGIWD37R.js";import{eventPlan}from"./chunks/chunk-JPMMGANL.js";import{
BUILT_IN,passedJobs,passedText}from"./chunks/chunk-X75Y5WCV.js";import"./chunks/chunk-PM2M7GSY.js";import"./chunks/chunk-H2XWX56L.js";import"./chunks/chunk-JRY42JGM.js";import"./chunks/chunk-KOAW43BU.js";import{policyOf}from"./chunks/chunk-N35BS2C6.js";import"./chunks/chunk-OU4RH4HJ.js";import{runLink}from"./chunks/chunk-JT2WXVU4.js";import"./chunks/chunk-DFZ544EV.js";import{paragraphs}from"./chunks/chunk-MRVC6HQV.js";import"./chunks/chunk-AJN6BJNZ.js";import"./chunks/chunk-Z4TMZWHI.js";import"./chunks/chunk-BHM64HXV.js";
import"./chunks/chunk-SUGVZX5Z.js";import"./chunks/chunk-74AMIS4K.js";import"./chunks/chunk-KNO6AQC2.js";import{fetchOutcomes}from"./chunks/chunk-E3CIAV23.js";import{openRunArtifacts}from"./chunks/chunk-RD3FTPOB.js";import"./chunks/chunk-DWDVCS5A.js";import"./chunks/chunk-HN5F3CPM.js";import"./chunks/chunk-2CBSOK2O.js";import"./chunks/chunk-5UEEKUSK.js";import"./chunks/chunk-VAQRPFLD.js";import"./chunks/chunk-3JHKYLIM.js";import"./chunks/chunk-XDJ7QHWP.js";import"./chunks/chunk-7GSNJCWD.js";import"./chunks/chunk-LXYIMFH2.js";
import"./chunks/chunk-7CTC2QPA.js";import"./chunks/chunk-KE7OWGCH.js";import"./chunks/chunk-G22WOYZK.js";import"./chunks/chunk-M5MX7RSH.js";import{ARTIFACTS,HISTORY_FILE,actionContext,booleanInput,columns,input,integerInput,optionalBooleanInput,requiredInput,runAction,setOutputs,workflow,workflowRepository}from"./chunks/chunk-AHFUJ4MA.js";import{summary}from"./chunks/chunk-RE3YRRVD.js";import{scenarioName}from"./chunks/chunk-L3TO26GC.js";import{toJson}from"./chunks/chunk-VZOEOTH4.js";import{extent,groupBy,
max,nice,ticks}from"./chunks/chunk-KMVBJU3V.js";import"./chunks/chunk-TSZOYJRM.js";import"./chunks/chunk-B5WGQLVC.js";import"./chunks/chunk-D5VELJSX.js";import{InputError,asFailure,awaitResult}from"./chunks/chunk-CKMWSHCG.js";import{__spreadProps,__spreadValues}from"./chunks/chunk-HHKAQ2QT.js";import path from"node:path";function paretoFront(positions){let front=[];for(let position of positions.toSorted((a,b)=>b.x-a.x||b.y-a.y))position.y>(front.at(-1)?.y??-1/0)&&front.push(position);return front.reverse()}var COLOURS=["#0072b2","#e69f00","#009e73","#cc79a7","#d55e00","#56b4e9"],SHAPES=[["circle",'r="4.5"'],["path",'d="M-4-4h8v8h-8z"'],["path",'d="M0-6L5.5 4H-5.5z"'],["path",'d="M0-6L6 0 0 6-6 0z"'],["path",'d="M0 6L5.5-4H-5.5z"']],colourClass=series=>`s${series%COLOURS.length}`;function dot(series,side,place,content=""){let[element,attributes]=SHAPES[(series??0)%SHAPES.length]??[],colour=series===void 0?"":` ${colourClass(series)}`;return`<svg ${place}><${element} class="dot ${side}${colour}" ${attributes}\
>${content}</${element}></svg>`}var KEY_CENTRE='x="12" y="6"',key=symbol=>`<svg class="key" aria-hidden="true">${symbol}</svg>`,placed=({x,y})=>`x="${x.toFixed(1)}%" y="${y.toFixed(1)}%"`,pathThrough=(classes,places)=>`<path class="${classes}" d="M${places.map(({x,y})=>`${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}"/>`,stretched=paths=>`<svg viewBox="0 0 100 100" preserveAspectRatio="none">${paths.join("")}</svg>`,leftLabel=(y,text)=>`<text ${placed({x:0,y})} dx="-6" dy="4" text-anchor="end">${text}\
</text>`;var LANGUAGE_TAGS={en:"en",zh:"zh-Hans"},escaped=text=>text.replace(/[&<>"']/g,character=>`&#${character.charCodeAt(0)};`),code=text=>`<code>${escaped(text)}</code>`,list=items=>items.length===0?"":`<ul>${items.map(item=>`<li>${item}</li>`).join("")}</ul>`,HTML={code,message:text=>text.split(/`([^`]+)`/).map((part,index2)=>index2%2===1?code(part):escaped(part)).join(""),strong:markup=>`<strong>${markup}</strong>`,link:(markup,address)=>`<a href="${escaped(address)}" rel="noreferrer">${markup}</a\
>`,list:items=>list(items.map(({markup,below=[]})=>markup+list(below))),paragraph:markup=>`<p>${markup}</p>`};function translated(write,element="span"){let inLanguage=language=>`<${element} lang="${LANGUAGE_TAGS[language]}">${write(RESULT_WORDS[language],language)}</${element}>`;return inLanguage("en")+inLanguage("zh")}var LABEL_ROOM={x:8,y:6};function dotsOf(all,side,figuresOf){return all.flatMap(({points},series)=>points.flatMap(point=>{let{tpot,total}=figuresOf(point)??{};return tpot&&total!==void 0&&Number.isFinite(1/tpot)?{point,side,series,x:1/tpot,y:total}:[]}))}function axis(values){let[,end]=nice(0,(max(values)||1)*1.04,5);return{end,ticks:ticks(0,end,5)}}function tickText(value){return value>=1e6?`${value/1e6}M`:value>=1e3?`${value/1e3}k`:String(value)}function labels(dots,at){let taken=[];return dots.
flatMap(one=>{let place=at(one);return taken.some(({x,y})=>Math.abs(x-place.x)<LABEL_ROOM.x&&Math.abs(y-place.y)<LABEL_ROOM.y)?[]:(taken.push(place),`<text class="label" ${placed(place)} dx="7" dy="-7">${one.point.conc}</text>`)})}var seriesKey=({points:[{result,task}]},index2)=>key(dot(index2,"after",KEY_CENTRE))+HTML.code([variantOf(result.job),task].filter(Boolean).join(" "));function legend(series,sides){let sideKey=side=>key(`<path class="front ${side}" d="M0 6H24"/>${dot(void 0,side,KEY_CENTRE)}`)+
translated(words=>words.side[side]);return`<ul class="legend">${[...series.map(seriesKey),...sides.map(sideKey)].map(item=>`<li>${item}</li>`).join("")}</ul>`}function paretoChart(series){let after=dotsOf(series,"after",({figures})=>figures),before=dotsOf(series,"before",({baseline})=>baseline?.figures);if(after.length===0)return"";let dots=[...before,...after],[across,up]=[axis(dots.map(({x})=>x)),axis(dots.map(({y})=>y))],at=({x,y})=>({x:x/across.end*100,y:100-y/up.end*100}),line=(classes,...positions)=>pathThrough(
classes,positions.map(at)),starts=new Map(before.map(start=>[start.point,start])),fronts=[before,after].map(paretoFront),paths=[...up.ticks.map(y=>line("grid",{x:0,y},{x:across.end,y})),...across.ticks.map(x=>line("grid",{x,y:0},{x,y:up.end})),...after.flatMap(end=>starts.has(end.point)?line(`move ${colourClass(end.series)}`,starts.get(end.point)??end,end):[]),...fronts.flatMap(front=>front[0]?line(`front ${front[0].side}`,...front):[])],shapes=[stretched(paths),...up.ticks.map(y=>leftLabel(at({
x:0,y}).y,tickText(y))),...across.ticks.map(x=>`<text ${placed(at({x,y:0}))} dy="16" text-anchor="middle">${tickText(x)}</text>`),...labels([...fronts[1]??[],...after],at),...dots.map(one=>{let tip=`${inBoth(words=>words.side[one.side])}: ${variantOf(one.point.result.job)} c${one.point.conc}
${rounded(one.y)} tok/s/GPU, ${rounded(one.x)} tok/s/user`;return dot(one.series,one.side,placed(at(one)),`<title>${escaped(tip)}</title>`)})];return`<figure><p class="axis">${translated(words=>words.throughput)}</p>
<div class="plot"><svg class="chart" role="img" aria-label="${inBoth(words=>words.throughput)}">${shapes.join("")}</svg></div>
<p class="axis x">${translated(words=>words.interactivity)}</p>
<figcaption>${legend(series,before.length>0?["after","before"]:["after"])}<p>${translated(words=>words.chartKey)}</p></figcaption></figure>`}var STYLE=`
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
${COLOURS.map((colour,index2)=>`.s${index2} { --series: ${colour} }`).join(`
`)}
@media (max-width: 640px) {
  body { padding: 12px 6px 30px }
  section, .config { padding-inline: 8px }
  th, td { padding-inline: 3px }
  td small, .index small, summary small { display: block }
  td small, td small.noise { white-space: normal }
  small.noise { font-size: 10px }
}
@media print { nav { display: none } .index { max-height: none } figure, tr { break-inside: avoid } }
`;var SMALLEST_SPAN=.2;function trendChart({timeline,points,level,worst},index2){if(!timeline?.runs.length)return"";let usual=isEval(points[0])?BUILT_IN.score:BUILT_IN.total,metric=worst&&level!=="fine"?worst.metric:usual,now=new Map(points.map(({figures},position)=>[position,figures])),levels=levelsOf([...timeline.runs.map(({figures})=>figures),now],metric),[lowest,highest]=extent(levels,value=>value);if(lowest===void 0||highest===void 0)return"";let margin=Math.max(0,SMALLEST_SPAN-(highest-lowest))/
2,[bottom,top]=[lowest-margin,highest+margin],xOf=run=>run/timeline.runs.length*100,places=levels.map((value,run)=>value===void 0?void 0:{x:xOf(run),y:(top-value)/(top-bottom)*100}),steps=[...timeline.steps].sort((a,b)=>a-b),paths=[...[0,100].map(y=>pathThrough("grid",[0,100].map(x=>({x,y})))),...steps.map(run=>pathThrough("step",[0,100].map(y=>({x:xOf(run),y})))),pathThrough(`timeline ${colourClass(index2)}`,places.filter(place=>place!==void 0))],label=(y,value)=>leftLabel(y,figureText(metric,unscaled(
metric,value))),last=places.at(-1),stepped=steps.map(run=>{let{commit,date=""}=timeline.runs[run]?.origin??{};return`${commit?HTML.code(commit.slice(0,7)):""} ${escaped(date.slice(0,10))}`}),caption=translated((words,language)=>[escaped(words.trend(heading(metric,language),timeline.runs.length)),stepped.length>0&&words.stepAt+words.colon+stepped.join(words.comma)].filter(Boolean).join(" \xB7 "));return`<figure class="trend"><div class="plot"><svg class="plotted" aria-hidden="true">${[stretched(paths),
label(0,top),label(100,bottom),last?dot(index2,"after",placed(last)):""].join("")}</svg></div><figcaption>${caption}</figcaption></figure>`}function figureCell(point,metric){let[delta,noise,level]=[deltaText(point,metric),noiseText(point.deltas.get(metric)),levelOf(point,metric)],before=point.baseline&&` title="${inBoth(words=>words.baseline)}: ${figureText(metric,point.baseline.figures[metric.id])}"`,change=[delta&&`(${delta})`,MARKS[level]].filter(Boolean).join(" "),details=[change&&` <small>${change}</small>`,noise&&`<small class="noise">${noise}</small>`];return`<td class="${level}"${before??""}>${figureText(metric,point.figures[metric.
id])}${details.join("")}</td>`}var MEASURED={cell:figureCell,gap:gapOf};function pointRows(points,metrics,view){return points.map(point=>{let text=noteOf(point,view,{words:translated}),note=text&&`<tr class="note"><td colspan="${metrics.length+1}">${text}</td></tr>`;return`<tr><td>${point.conc}</td>${metrics.map(metric=>view.cell(point,metric)).join("")}</tr>${note}`}).join(`
`)}function table(all,group){let metrics=shownMetrics([all[0].points[0],...all.flatMap(({points})=>points)]),head=["conc",...metrics].map(column=>{let unit=column==="conc"?void 0:column.unit;return`<th>${translated((_,language)=>escaped(columnName(column,language)))}${unit?`<small>${escaped(unit)}</small>`:""}</th>`}),bodies=all.map((series,index2)=>{let[title,rows]=group(series,index2,metrics);return rows&&`<tbody><tr><th scope="rowgroup" colspan="${head.length}">${seriesKey(series,index2)}${title}\
</th></tr>
${rows}</tbody>`});return`<div class="scroll"><table><thead><tr>${head.join("")}</tr></thead>${bodies.join(`
`)}</table></div>`}function meanRow({points,changes},metrics){if(points.length<2||changes.size===0)return"";let cells=metrics.map(metric=>`<td>${changeText(metric,changes.get(metric))}</td>`);return`<tr class="mean"><td>${translated(words=>words.mean)}</td>${cells.join("")}</tr>`}var measuredTable=all=>table(all,(series,index2,metrics)=>{let best=targetText(series,{code:HTML.code,words:pick=>translated(pick)});return[(best&&HTML.paragraph(translated(words=>words.column.target+words.colon)+best))+
trendChart(series,index2),pointRows(series.points,metrics,MEASURED)+meanRow(series,metrics)]});function referenceTable(all,pairings){if(!all[0].points[0].result.job.reference)return"";let paired=new Set(pairedPoints(pairings)),first=all.flatMap(({points})=>points).find(point=>paired.has(point)),view=referenceView(pairings),title=first&&view.title?.(first);if(!title)return"";let cells=__spreadProps(__spreadValues({},view),{cell:(point,metric)=>`<td>${view.cell(point,metric)}</td>`}),rowsOf=({points},metrics)=>pointRows(
points.filter(point=>paired.has(point)),metrics,cells);return HTML.paragraph(translated((_,language)=>HTML.message(title[language])))+table(all,(series,_,metrics)=>["",rowsOf(series,metrics)])}var POLICY="default-src 'none'; style-src 'unsafe-inline'; img-src data:",POINTS_UNFOLDED=40,ORIGINS_SHOWN=5;function configsOf({series}){return[...groupBy(series,({config})=>config).values()].map(own=>{let isIncomplete=own.some(({points})=>points.some(({results})=>results.some(({verdict})=>verdict!=="passed")));return{series:own,isIncomplete}}).sort((a,b)=>Number(b.isIncomplete)-Number(a.isIncomplete)).map((config,index2)=>__spreadProps(__spreadValues({},config),{anchor:`config-${index2+1}`}))}
function nameOf({series:[worst],isIncomplete}){let{config,patches}=worst.points[0].result.job,patched=patches?.length&&`\xB7 ${translated((_,language)=>PATCHED[language])}`;return[MARKS[isIncomplete?"fail":worst.level],escaped(config),patched].filter(Boolean).join(" ")}function statusOf({series,isIncomplete}){let text=translated((words,language)=>escaped(isIncomplete?words.incomplete:seriesChange(series[0],language)??words.notCompared));return`<small class="${isIncomplete?"fail":series[0].level}\
">${text}</small>`}function index(configs){if(configs.length<2)return[];let items=configs.map(config=>`<li><a href="#${config.anchor}">${nameOf(config)}</a> ${statusOf(config)}</li>`);return[`<section><h2>${translated(words=>words.index)}</h2><ol class="index">
${items.join(`
`)}
</ol></section>`]}function origins(points){let found=originsOf(points).filter(({date,image,runUrl})=>date??image??runUrl),line=origin=>translated((words,language)=>words.baseline+words.colon+originText(origin,proseStyle(language,HTML)));return found.slice(0,ORIGINS_SHOWN).map(origin=>`<p class="origin">${line(origin)}</p>`).join("")}function scenarioBlock(series,{pairings}){let points=series.flatMap(one=>one.points),[first]=series[0].points,{row}=first.result.job;return`<h3>${[escaped(scenarioName(
row)),isEval(first)&&translated(words=>words.evals),HTML.code(row.image)].filter(Boolean).join(" \xB7 ")}</h3>
${origins(points)}${paretoChart(series)}${measuredTable(series)}${referenceTable(series,pairings)}`}function configSections(configs,sweep){let positions=new Map(sweep.points.map((point,position)=>[point,position])),shown=0;return configs.map(config=>{let place=({level,points})=>level==="fine"?positions.get(points[0])??0:-1,ordered=config.series.toSorted((a,b)=>place(a)-place(b)),scenarios=groupBy(ordered,({points:[first]})=>`${isEval(first)} ${scenarioName(first.result.job.row)}`),isOpen=shown<POINTS_UNFOLDED;
return shown+=ordered.flatMap(({points})=>points).length,`<details class="config"${isOpen?" open":""}><summary><h2>${nameOf(config)}</h2> ${statusOf(config)}</summary>
<div id="${config.anchor}">${[...scenarios.values()].map(series=>scenarioBlock(series,sweep)).join(`
`)}</div></details>`})}function excerpts({causes}){let blocks=causes.filter(({cause})=>cause.excerpt.trim()!=="").map(({cause,jobs})=>{let summary2=translated((_,language)=>HTML.message(cause.summary[language])),names=jobs.map(({job})=>({markup:HTML.code(job.name)})),count=translated(words=>words.aside(words.jobs(jobs.length)));return`<details><summary>${summary2}${count}</summary>${HTML.list(names)}</details><pre>${escaped(cause.excerpt)}</pre>`});return blocks.length===0?[]:[`<section><h2>${translated(
words=>words.excerpts)}</h2>${blocks.join(`
`)}</section>`]}function subtitle({plan:{repo,pullRequest,head},runId}){let facts=[repo&&escaped(pullRequest===void 0?repo:`${repo}#${pullRequest}`),head&&HTML.code(head.slice(0,12)),runId&&translated(words=>escaped(words.run(runId)))].filter(Boolean);return facts.length===0?"":HTML.paragraph(facts.join(" \xB7 "))}function reportPage(sweep,first="en"){let choice=language=>`<input type="radio" name="language" id="${language}"${language===first?" checked":""}>`,prose=translated((_,language)=>sweepProse(
sweep,proseStyle(language,HTML)).join(`
`),"div"),[configs,verdict]=[configsOf(sweep),shownVerdict(sweep)];return`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${inBoth(words=>words.verdict[verdict]," \xB7 ")}</title>
<style>${STYLE}</style></head>
<body><header><div class="page"><h1>${translated(words=>words.title)}</h1>${subtitle(sweep)}</div>
<nav>${choice("en")}<label for="en">English</label>
${choice("zh")}<label for="zh" lang="${LANGUAGE_TAGS.zh}">\u4E2D\u6587</label></nav></header>
<main class="page"><section class="verdict ${verdict}">${prose}</section>
${[...index(configs),...excerpts(sweep),...configSections(configs,sweep)].join(`
`)}
</main></body></html>
`}var COMMENT_BUDGET=4e4;var sweepSummary=sweep=>summaryOf(sweep,sweepSection(sweep,COMMENT_BUDGET)),reportMarkdown=(sweep,language)=>sectionMarkdown(sweepSection(sweep),language);function writeReport(files,output,sweep){let forms={[ARTIFACTS.report.file]:toJson(sweepSummary(sweep)),"report.md":`${reportMarkdown(sweep)}
`,"report.html":reportPage(sweep)};return writeArtifact(files,output,{name:ARTIFACTS.report.name,files:forms})}async function frozenReference(github,pullRequest){let newest=(await github.artifacts.named(frozenArtifact(pullRequest),100)).find(({expired,run})=>!expired&&run?.fork===!1);if(newest)return referenceIn(github,newest);let chosen=candidateBaseline(await github.pulls.get(pullRequest));return chosen!==void 0&&isFreezable(chosen)?chosen:void 0}async function baselineOf(context,sources,{plan,runId,baseline:asked},jobs){if(asked!==void 0&&parseReference(asked),!jobs.some(({measurements})=>measurements.
some(({row})=>row)))return{};try{let pullRequest=asked===void 0&&plan.settings.baseline.source!=="none"?plan.pullRequest:void 0,frozen=pullRequest===void 0?void 0:await frozenReference(await sources.github(),pullRequest),baseline=await(frozen===void 0?findBaseline(context,sources,{plan,reference:asked,runId,jobs}):findFrozenBaseline(context,sources,{plan,reference:frozen,runId,jobs})),{baseline:chosen,history}=plan.settings;return!baseline&&(asked??chosen.source)==="history"&&history.branch===void 0&&
context.log.warning("there is no history in this checkout; a workflow needs the setting `history.branch`"),{baseline}}catch(error){let{message}=asFailure(error);return context.log.warning(`the baseline could not be read: ${message}`),{baselineFault:message}}}async function withLaterLabels({log},sources,sweep){let{pullRequest}=sweep.plan;if(pullRequest===void 0||!sweep.points.some(({level})=>level==="fail"))return sweep;let{value:pull,error}=await awaitResult(sources.github().then(({pulls})=>pulls.
get(pullRequest)));return error&&log.warning(`the pull request's labels could not be read: ${error.message}`),pull?withAcceptance(sweep,policyOf(pull.labels,sweep.plan.settings).acceptsRegression??!1):sweep}function historyFileOf({clock},{plan,runId,server},jobs){let runUrl=server&&plan.repo&&runId&&runLink({server,repo:plan.repo},Number(runId)),origin={id:runId??sweepId(jobs),date:new Date(clock.now()).toISOString(),commit:plan.head??void 0,runUrl};return runText(runOf(jobs,plan.settings,origin),
plan.settings)}async function reportRun(context,sources,options){let{files}=context,{plan,output,runId}=options,collection=collect(context,options);writeSweepArtifacts(files,output,plan,collection,options.server);let baseline=await baselineOf(context,sources,options,collection.jobs),sweep=await withLaterLabels(context,sources,sweepFrom(plan,collection,__spreadValues({runId},baseline))),folder=writeReport(files,output,sweep);files.write(path.join(folder,HISTORY_FILE),historyFileOf(context,options,
collection.jobs)),files.write(path.join(folder,ARTIFACTS.plan.file),JSON.stringify(plan)),plan.pullRequest!==void 0&&plan.settings["pull-requests"]["carry-over"]&&files.write(path.join(folder,ARTIFACTS.carried.file),passedText(passedJobs(collection.jobs)));let report=path.join(folder,ARTIFACTS.report.file);return plan.pullRequest===void 0||!sweep.baseline||!freeze(files,output,sweep.baseline.reference)?{sweep,report}:{sweep,report,baselineArtifact:frozenArtifact(plan.pullRequest)}}function reportReuse({
files},plan,{output,server},sourceRun){let metadata=changelogArtifact(plan,server);return metadata&&writeArtifact(files,output,metadata),freeze(files,output,`run:${sourceRun}`),REUSED_ARTIFACT}var asItIs=text=>text,PLAIN={message:asItIs,code:asItIs,strong:asItIs,paragraph:asItIs,link:(_,address)=>address,list:items=>items.map(({markup})=>`  ${markup}`).join(`
`)},MARKS2={fine:"",warn:"!",fail:"!!"},MEASURED2={cell:(point,metric)=>cellText(point,metric,MARKS2),gap:gapOf},cellStyle=language=>({code:asItIs,words:pick=>pick(RESULT_WORDS[language])}),titled=(title,names,rows,language)=>`${title}
${columns([names.map(name=>heading(name,language)),...rows],alignmentOf(names))}`;function tablesText(all,view,language){return tablesOf(all).map(points=>{let names=columnsOf(points,view.gap),title=[points[0].result.job.config,view.title?.(points[0])[language]].filter(Boolean).join(" ");return titled(title,names,points.map(point=>names.map(name=>cellOf(point,name,view,cellStyle(language)))),language)})}function comparisonText(sweep,language="en"){let style=proseStyle(language,PLAIN),series=seriesTable(
summarisedSeries(sweep.series),MARKS2,cellStyle(language));return paragraphs(verdictLine(sweep,style),worstPoints(sweep,style).join(`
`),...tablesText(sweep.points,MEASURED2,language),...tablesText(pairedPoints(sweep.pairings),referenceView(sweep.pairings),language),series.rows.length>0&&titled(style.words.seriesMeans,series.columns,series.rows,language),...comparison(sweep,style),sideBySide(sweep,style).join(`
`))}function collectionText({jobs,counts},language="en"){let words=RESULT_WORDS[language],lines=jobs.filter(({verdict})=>verdict!=="passed").flatMap(({job,verdict,cause,faults})=>[[words.jobVerdict[verdict],job.name,cause?.summary[language]].filter(Boolean).join(words.colon),...faults.map(fault=>`  ${fault[language]}`)]),total=words.passed(counts.passed,counts.jobs)+words.space+words.measured(counts.measured,counts.points);return paragraphs(lines.join(`
`),total)}var SUMMARY_BUDGET=34e4;runAction(async()=>{let context=actionContext(),plan=eventPlan(context),{serverUrl,runId,runAttempt}=workflow(),place={output:requiredInput("output"),server:serverUrl||void 0},reused=integerInput("reused-run");if(reused!==void 0){setOutputs({"baseline-artifact":reportReuse(context,plan,place,reused),verdict:"passed"});return}let results=requiredInput("results"),artifacts=await openRunArtifacts();artifacts&&await fetchOutcomes(context,artifacts,{plan,results,attempt:runAttempt||
1});let sources=baselineSources(context,__spreadProps(__spreadValues({},workflowRepository()),{token:input("token")})),{sweep,report,baselineArtifact}=await reportRun(context,sources,__spreadProps(__spreadValues({},place),{plan,results,cancelled:optionalBooleanInput("run-cancelled")??(booleanInput("cancelled")||void 0),baseline:input("baseline"),runId:runId>0?String(runId):void 0}));setOutputs({verdict:sweep.verdict,report,"baseline-artifact":baselineArtifact??""}),context.log.info(`${comparisonText(
sweep)}

${collectionText(sweep)}`),await summary.addRaw(sectionMarkdown(sweepSection(sweep,SUMMARY_BUDGET)),!0).write();let outcome=sweep.verdict==="failed"?"failed":"was cancelled";if(sweep.verdict!=="passed")throw new InputError(`the sweep ${outcome}; the job summary has the report`)});
//# sourceMappingURL=report.js.map
