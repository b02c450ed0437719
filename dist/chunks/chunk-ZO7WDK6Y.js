import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
function sanitizeForTerminal(text){return text.replace(/[^\P{Cc}\n\t]/gu," ").replace(/^([^\S\n\u2028\u2029]*):(?=:)/gm,"$1:\u200B").replaceAll("##[","##\u200B[")}var widthOf=cell=>cell.replace(/[\u2e80-\u9fff\uff01-\uff60]/g,"  ").length;function columns(rows,align=""){let widths=(rows[0]??[]).map((_,column)=>rows.reduce((most,row)=>Math.max(most,widthOf(row[column]??"")),0)),pad=(cell,column)=>{let space=" ".repeat(Math.max(0,(widths[column]??0)-widthOf(cell)));return align[column]==="r"?space+
cell:cell+space};return rows.map(row=>row.map(pad).join("  ").trimEnd()).join(`
`)}export{sanitizeForTerminal,columns};
//# sourceMappingURL=chunk-ZO7WDK6Y.js.map
