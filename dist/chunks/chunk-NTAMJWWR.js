import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
function layoutOf(document){if(!document?.kind)return{header:document?.source.text??"",blocks:[],indent:""};let{source,start:first,blocks:items}=document,{text}=source;if(document.kind!=="list")return;if(items.size===0)return{header:text.replace(/^ *\[\s*\][ \t]*(\r?\n)?/m,""),blocks:[],indent:""};let indent=text.slice(source.lineStart(first),first);if(text[first]!=="-"||/\S/.test(indent))return;let dashes=Array.from(text.matchAll(new RegExp(`^${indent}-(?=\\s|$)`,"gm")),dash=>dash.index);if(dashes.
length!==items.size)return;let starts=dashes.map((dash,index)=>{let start=dash;for(;start>0&&text.startsWith(`${indent}#`,source.lineStart(start-1));)start=source.lineStart(start-1);return index===0&&start===0?dash:start});return{header:text.slice(0,starts[0]),blocks:starts.map((start,index)=>text.slice(start,starts[index+1])),indent}}var lineBreakOf=text=>/^[^\n]*\r\n/.test(text)?`\r
`:`
`;function restyled(block,from,to,lineBreak){return block.split(/\r?\n/).map(line=>line!==""&&line.startsWith(from)?to+line.slice(from.length):line).join(lineBreak)}function withBlocks(text,blocks,lineBreak){return blocks.reduce((before,block)=>{let tail=/\s*$/.exec(before.slice(-200))?.[0]??"",wanted=before===""?0:2-(tail.split(`
`).length-1),gap=lineBreak.repeat(Math.max(wanted,before===""||before.endsWith(`
`)?0:1)),end=block.indexOf(`
`,block.trimEnd().length);return before+gap+(end<0?block+lineBreak:block.slice(0,end+1))},text)}export{layoutOf,lineBreakOf,restyled,withBlocks};
//# sourceMappingURL=chunk-NTAMJWWR.js.map
