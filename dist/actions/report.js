import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{MARKS,RESULT_WORDS,REUSED_ARTIFACT,UNITS,alignmentOf,baselineSources,candidateBaseline,cellText,columnsOf,comparison,deltaText,figureText,findBaseline,findFrozenBaseline,freeze,frozenArtifact,gapOf,heading,inBoth,isEval,isFreezable,isTextColumn,originText,pairedPoints,parseReference,proseStyle,referenceIn,referenceView,rounded,sectionMarkdown,seriesName,sideBySide,sweepProse,sweepSection,tablesOf,variantOf}from"./chunks/chunk-XXA6Z6SH.js";import{changelogArtifact,collect,writeArtifact,writeSweepArtifacts}from"./chunks/chunk-M64B3ED3.js";
import"./chunks/chunk-IQDAS7JI.js";import{PATCHED}from"./chunks/chunk-GXMYCNJ7.js";import{originsOf,summaryOf,sweepFrom}from"./chunks/chunk-W5EAMBQX.js";import"./chunks/chunk-A635KZFN.js";import{openPlan}from"./chunks/chunk-Y2EHYY32.js";import"./chunks/chunk-UORCYD3Q.js";import"./chunks/chunk-4PNDWEFN.js";import"./chunks/chunk-M4OTVBKM.js";import"./chunks/chunk-WXLY2UD3.js";import"./chunks/chunk-GUCR4KMT.js";import{paragraphs}from"./chunks/chunk-MYRPHS4D.js";import"./chunks/chunk-7N5MTCWG.js";import"./chunks/chunk-7GSNJCWD.js";
import"./chunks/chunk-2F423ZNJ.js";import"./chunks/chunk-SGIZQ3G7.js";import"./chunks/chunk-XQTU77XH.js";import"./chunks/chunk-SUGVZX5Z.js";import"./chunks/chunk-TINZTTIG.js";import"./chunks/chunk-J27BUNHU.js";import{ARTIFACTS,actionContext,booleanInput,columns,input,integerInput,requiredInput,runAction,setOutputs,summary,workflow,workflowRepository}from"./chunks/chunk-BD7TPSR7.js";import"./chunks/chunk-IDJO7U76.js";import"./chunks/chunk-B5WGQLVC.js";import{max,nice,scenarioName,ticks}from"./chunks/chunk-LX6KIZXO.js";
import{toJson}from"./chunks/chunk-GZOGBY64.js";import{groupBy}from"./chunks/chunk-OWWRN5AZ.js";import{InputError,asFailure,formatNumber,pluralize}from"./chunks/chunk-TH7KCGR2.js";import{__spreadProps,__spreadValues}from"./chunks/chunk-URH7H3TD.js";import path from"node:path";function paretoFront(positions){let front=[];for(let position of positions.toSorted((a,b)=>b.x-a.x||b.y-a.y))position.y>(front.at(-1)?.y??-1/0)&&front.push(position);return front.reverse()}var LANGUAGE_TAGS={en:"en",zh:"zh-Hans"},escaped=text=>text.replace(/[&<>"']/g,character=>`&#${character.charCodeAt(0)};`),code=text=>`<code>${escaped(text)}</code>`,list=items=>items.length===0?"":`<ul>${items.map(item=>`<li>${item}</li>`).join("")}</ul>`,HTML={code,message:text=>text.split(/`([^`]+)`/).map((part,index)=>index%2===1?code(part):escaped(part)).join(""),strong:markup=>`<strong>${markup}</strong>`,link:(markup,address)=>`<a href="${escaped(address)}" rel="noreferrer">${markup}</a>`,
list:items=>list(items.map(({markup,below=[]})=>markup+list(below))),paragraph:markup=>`<p>${markup}</p>`};function translated(write,element="span"){let inLanguage=language=>`<${element} lang="${LANGUAGE_TAGS[language]}">${write(RESULT_WORDS[language],language)}</${element}>`;return inLanguage("en")+inLanguage("zh")}var SERIES_COLOURS=["#0072b2","#e69f00","#009e73","#cc79a7","#d55e00","#56b4e9"],STYLE=`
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
${SERIES_COLOURS.map((colour,index)=>`.s${index} { --series: ${colour} }`).join(`
`)}
@media print { nav { display: none } figure, tr { break-inside: avoid } }
`;var WIDTH=900,HEIGHT=340,PLOT={left:66,right:WIDTH-28,top:18,bottom:HEIGHT-46},LABEL_ROOM={x:26,y:14};function dotOf(point,side,{tpot,total}={}){return tpot&&total!==void 0&&Number.isFinite(1/tpot)?[{point,side,x:1/tpot,y:total}]:[]}function axis(values,from,to,count){let[,end]=nice(0,(max(values)||1)*1.04,count);return{ticks:ticks(0,end,count),at:value=>Number((from+value/end*(to-from)).toFixed(1))}}function tickText(value){return value>=1e6?`${value/1e6}M`:value>=1e3?`${value/1e3}k`:String(value)}
function frame(x,y){let{left,right,top,bottom}=PLOT;return[...y.ticks.map(tick=>`<path class="grid" d="M${left} ${y.at(tick)}H${right}"/><text x="${left-8}" y="${y.at(tick)+4}" text-anchor="end">${tickText(tick)}</text>`),...x.ticks.map(tick=>`<path class="grid" d="M${x.at(tick)} ${top}V${bottom}"/><text x="${x.at(tick)}" y="${bottom+17}" text-anchor="middle">${tickText(tick)}</text>`),`<text class="axis" x="${(left+right)/2}" y="${HEIGHT-6}" text-anchor="middle">${translated(words2=>words2.interactivity,
"tspan")}</text>`,`<text class="axis" transform="translate(12 ${(top+bottom)/2}) rotate(-90)" text-anchor="middle">${translated(words2=>words2.throughput,"tspan")}</text>`]}function labels(dots,x,y){let placed=[];return dots.flatMap(dot=>{let at={x:x.at(dot.x)+7,y:y.at(dot.y)-7};return placed.some(other=>Math.abs(other.x-at.x)<LABEL_ROOM.x&&Math.abs(other.y-at.y)<LABEL_ROOM.y)?[]:(placed.push(at),`<text class="label" x="${at.x.toFixed(1)}" y="${at.y.toFixed(1)}">${dot.point.conc}</text>`)})}var topologyOf=({
point})=>variantOf(point);function legend(topologies,hasBaseline){let key=(symbol,text)=>`<li><svg viewBox="0 0 24 12" aria-hidden="true">${symbol}</svg>${text}</li>`,dot=classes=>`<circle class="${classes}" cx="12" cy="6" r="4.5"/>`,line=side=>`<path class="front ${side}" d="M0 6H24"/>`,sides=hasBaseline?["after","before"]:["after"],sideName=side=>translated(words2=>words2.side[side]);return`<ul class="legend">${[...topologies.map((name,index)=>key(dot(`after s${index%SERIES_COLOURS.length}`),HTML.
code(name))),...sides.map(side=>key(line(side)+dot(side),sideName(side)))].join("")}</ul>`}function paretoChart(points){let after=points.flatMap(point=>dotOf(point,"after",point.figures)),before=points.flatMap(point=>dotOf(point,"before",point.baseline?.figures));if(after.length===0)return"";let dots=[...before,...after],[xs,ys]=[dots.map(dot=>dot.x),dots.map(dot=>dot.y)],[x,y]=[axis(xs,PLOT.left,PLOT.right,8),axis(ys,PLOT.bottom,PLOT.top,5)],through=path2=>`M${path2.map(dot=>`${x.at(dot.x)} ${y.
at(dot.y)}`).join("L")}`,topologies=[...new Set(dots.map(topologyOf))],colour=dot=>`s${topologies.indexOf(topologyOf(dot))%SERIES_COLOURS.length}`,starts=new Map(before.map(dot=>[dot.point,dot])),moves=after.flatMap(dot=>{let start=starts.get(dot.point);return start?`<path class="move ${colour(dot)}" d="${through([start,dot])}"/>`:[]}),fronts=[before,after].map(paretoFront),lines=fronts.flatMap(front=>front[0]?`<path class="front ${front[0].side}" d="${through(front)}"/>`:[]),circles=dots.map(dot=>{
let tip=`${inBoth(words2=>words2.side[dot.side])}: ${topologyOf(dot)} c${dot.point.conc}
${rounded(dot.y)} tok/s/GPU, ${rounded(dot.x)} tok/s/user`;return`<circle class="${dot.side} ${colour(dot)}" cx="${x.at(dot.x)}" cy="${y.at(dot.y)}" r="4.5"><title>${escaped(tip)}</title></circle>`}),shapes=[...frame(x,y),...moves,...lines,...labels([...fronts[1]??[],...after],x,y),...circles];return`<figure><svg class="chart" viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${inBoth(words2=>words2.throughput)}">${shapes.join("")}</svg>
<figcaption>${legend(topologies,before.length>0)}<p>${translated(words2=>words2.chartKey)}</p></figcaption></figure>`}var POLICY="default-src 'none'; style-src 'unsafe-inline'; img-src data:";function figureCell(point,metric){let[delta,level]=[deltaText(point,metric),point.deltas[metric]?.level??"fine"],before=point.baseline&&` title="${inBoth(words2=>words2.baseline)}: ${figureText(metric,point.baseline.figures[metric])}"`,change=delta&&` <small>(${delta})${MARKS[level]&&` ${MARKS[level]}`}</small>`;return`<td class="${level}"${before??""}>${figureText(metric,point.figures[metric])}${change??""}</td>`}var MEASURED={
cell:figureCell,gap:gapOf};function cell(point,column,view){if(column==="series")return`<td class="text">${HTML.code(variantOf(point))}</td>`;if(column==="conc")return`<td>${point.conc}</td>`;if(column==="task")return`<td class="text">${HTML.code(point.task??"")}</td>`;if(column!=="note")return view.cell(point,column);let gap=view.gap(point);return`<td class="text note">${gap?translated(words2=>words2.gap[gap]):""}</td>`}function pointTable(points,view){let columns2=columnsOf(points,view.gap),head=columns2.
map(column=>`<th${isTextColumn(column)?' class="text"':""}>${translated(words2=>words2.column[column])}${UNITS[column]?`<small>${UNITS[column]}</small>`:""}</th>`),body=points.map(point=>`<tr>${columns2.map(column=>cell(point,column,view)).join("")}</tr>`),title=view.title?.(points[0]);return`${title?HTML.paragraph(translated((_,language)=>HTML.message(title[language]))):""}
<div class="scroll"><table><thead><tr>${head.join("")}</tr></thead><tbody>
${body.join(`
`)}
</tbody></table></div>`}function referenceTable(points,pairings){let paired=new Set(pairedPoints(pairings)),view=referenceView(pairings),cells=__spreadProps(__spreadValues({},view),{cell:(point,metric)=>`<td>${view.cell(point,metric)}</td>`});return tablesOf(points.filter(point=>paired.has(point))).map(own=>pointTable(own,cells)).join("")}function origins(points){let found=originsOf(points).filter(({date,image,runUrl})=>date??image??runUrl),line=origin=>translated((words2,language)=>words2.baseline+
words2.colon+originText(origin,proseStyle(language,HTML)));return found.map(origin=>`<p class="origin">${line(origin)}</p>`).join("")}function scenarioSection(points,pairings){let[first]=points,{config,row,patches}=first.result.job,facts=[escaped(scenarioName(row)),isEval(first)&&translated(words2=>words2.evals),HTML.code(row.image),patches?.length&&HTML.strong(translated((_,language)=>PATCHED[language]))];return`<section><h2>${escaped(config)} <small>${facts.filter(Boolean).join(" \xB7 ")}</sma\
ll></h2>
${origins(points)}${paretoChart(points)}${pointTable(points,MEASURED)}${referenceTable(points,pairings)}</section>`}function excerpts({causes}){let blocks=causes.filter(({cause})=>cause.excerpt.trim()!=="").map(({cause,jobs})=>{let summary2=translated((_,language)=>HTML.message(cause.summary[language])),names=jobs.map(({job})=>({markup:HTML.code(job.name)})),count=translated(words2=>words2.aside(words2.jobs(jobs.length)));return`<details><summary>${summary2}${count}</summary>${HTML.list(names)}<\
/details><pre>${escaped(cause.excerpt)}</pre>`});return blocks.length===0?[]:[`<section><h2>${translated(words2=>words2.excerpts)}</h2>${blocks.join(`
`)}</section>`]}function subtitle({plan:{repo,pullRequest,head},runId}){let facts=[repo&&escaped(pullRequest===void 0?repo:`${repo}#${pullRequest}`),head&&HTML.code(head.slice(0,12)),runId&&translated(words2=>escaped(words2.run(runId)))].filter(Boolean);return facts.length===0?"":HTML.paragraph(facts.join(" \xB7 "))}function reportPage(sweep){let prose=translated((_,language)=>sweepProse(sweep,proseStyle(language,HTML)).join(`
`),"div"),scenarios=tablesOf(sweep.points).flatMap(points=>[...groupBy(points,({result})=>scenarioName(result.job.row)).values()]);return`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${inBoth(words2=>words2.verdict[sweep.verdict]," \xB7 ")}</title>
<style>${STYLE}</style></head>
<body><header><div class="page"><h1>${translated(words2=>words2.title)}</h1>${subtitle(sweep)}</div>
<nav><input type="radio" name="language" id="en" checked><label for="en">English</label>
<input type="radio" name="language" id="zh"><label for="zh" lang="${LANGUAGE_TAGS.zh}">\u4E2D\u6587</label></nav></header>
<main class="page"><section class="verdict ${sweep.verdict}">${prose}</section>
${[...excerpts(sweep),...scenarios.map(points=>scenarioSection(points,sweep.pairings))].join(`
`)}
</main></body></html>
`}var COMMENT_BUDGET=4e4;var sweepSummary=sweep=>summaryOf(sweep,sweepSection(sweep,COMMENT_BUDGET)),reportMarkdown=sweep=>sectionMarkdown(sweepSection(sweep));function writeReport(files,output,sweep){let forms={[ARTIFACTS.report.file]:toJson(sweepSummary(sweep)),"report.md":`${reportMarkdown(sweep)}
`,"report.html":reportPage(sweep)};return writeArtifact(files,output,{name:ARTIFACTS.report.name,files:forms})}async function frozenReference(github,pullRequest){let newest=(await github.artifacts.named(frozenArtifact(pullRequest),100)).find(({expired,run})=>!expired&&run?.fork===!1);if(newest)return referenceIn(github,newest);let chosen=candidateBaseline(await github.pulls.get(pullRequest));return chosen!==void 0&&isFreezable(chosen)?chosen:void 0}async function baselineOf(context,sources,{plan,runId,baseline:asked},jobs){if(asked!==void 0&&parseReference(asked),!jobs.some(({measurements})=>measurements.
some(({row})=>row)))return{};try{let pullRequest=asked===void 0&&plan.settings.baseline.source!=="none"?plan.pullRequest:void 0,frozen=pullRequest===void 0?void 0:await frozenReference(await sources.github(),pullRequest);return{baseline:await(frozen===void 0?findBaseline(context,sources,{plan,reference:asked,runId,jobs}):findFrozenBaseline(context,sources,{plan,reference:frozen,runId,jobs}))}}catch(error){let{message}=asFailure(error);return context.log.warning(`the baseline could not be read: ${message}`),
{baselineFault:message}}}async function reportRun(context,sources,options){let{files}=context,{plan,output,runId}=options,collection=collect(context,options);writeSweepArtifacts(files,output,plan,collection,options.server);let baseline=await baselineOf(context,sources,options,collection.jobs),sweep=sweepFrom(plan,collection,__spreadValues({runId},baseline)),report=path.join(writeReport(files,output,sweep),ARTIFACTS.report.file);return plan.pullRequest===void 0||!sweep.baseline||!freeze(files,output,
sweep.baseline.reference)?{sweep,report}:{sweep,report,baselineArtifact:frozenArtifact(plan.pullRequest)}}function reportReuse({files},plan,{output,server},sourceRun){let metadata=changelogArtifact(plan,server);return metadata&&writeArtifact(files,output,metadata),freeze(files,output,`run:${sourceRun}`),REUSED_ARTIFACT}var words=RESULT_WORDS.en,asItIs=text=>text,PLAIN={message:asItIs,code:asItIs,strong:asItIs,paragraph:asItIs,link:(_,address)=>address,list:items=>items.map(({markup})=>`  ${markup}`).join(`
`)},MEASURED2={cell:(point,metric)=>cellText(point,metric,{fine:"",warn:"!",fail:"!!"}),gap:gapOf};function cell2(point,column,view){if(column==="series")return seriesName(point);if(column==="conc"||column==="task")return String(point[column]??"");if(column!=="note")return view.cell(point,column);let gap=view.gap(point);return gap?words.gap[gap]:""}function tablesText(all,view){return tablesOf(all).map(points=>{let names=columnsOf(points,view.gap),head=names.map(name=>heading(words.column[name],
name)),rows=points.map(point=>names.map(name=>cell2(point,name,view)));return`${[points[0].result.job.config,view.title?.(points[0]).en].filter(Boolean).join(" ")}
${columns([head,...rows],alignmentOf(names))}`})}function comparisonText(sweep){let style=proseStyle("en",PLAIN);return paragraphs(...tablesText(sweep.points,MEASURED2),...tablesText(pairedPoints(sweep.pairings),referenceView(sweep.pairings)),...comparison(sweep,style),sideBySide(sweep,style).join(`
`))}function collectionText({jobs,counts}){let lines=jobs.flatMap(({job,verdict,cause,faults})=>verdict==="passed"?[]:[`${verdict}: ${job.name}${cause?`: ${cause.summary.en}`:""}`,...faults.map(({en})=>`  ${en}`)]),total=`${formatNumber(counts.passed)} of ${pluralize(counts.jobs,"job")} passed. ${words.measured(counts.measured,counts.points)}`;return paragraphs(lines.join(`
`),total)}var SUMMARY_BUDGET=34e4;runAction(async()=>{let context=actionContext(),plan=openPlan(context,requiredInput("plan")),{serverUrl,runId}=workflow(),place={output:requiredInput("output"),server:serverUrl||void 0},reused=integerInput("reused-run");if(reused!==void 0){setOutputs({"baseline-artifact":reportReuse(context,plan,place,reused),verdict:"passed"});return}let sources=baselineSources(context,__spreadProps(__spreadValues({},workflowRepository()),{token:input("token")})),{sweep,report,baselineArtifact}=await reportRun(
context,sources,__spreadProps(__spreadValues({},place),{plan,results:requiredInput("results"),cancelled:booleanInput("cancelled"),baseline:input("baseline"),runId:runId>0?String(runId):void 0}));setOutputs({verdict:sweep.verdict,report,"baseline-artifact":baselineArtifact??""}),context.log.info(`${comparisonText(sweep)}

${collectionText(sweep)}`),await summary.addRaw(sectionMarkdown(sweepSection(sweep,SUMMARY_BUDGET)),!0).write();let outcome=sweep.verdict==="failed"?"failed":"was cancelled";if(sweep.verdict!=="passed")throw new InputError(`the sweep ${outcome}; the job summary has the report`)});
//# sourceMappingURL=report.js.map
