import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
function sanitizeForTerminal(text){return text.replace(/[^\P{Cc}\n\t]/gu," ").replace(/^([^\S\n\u2028\u2029]*):(?=:)/gm,"$1:\u200B").replaceAll("##[","##\u200B[")}function columns(rows,align=""){let widths=(rows[0]??[]).map((_,column)=>rows.reduce((most,row)=>Math.max(most,row[column]?.length??0),0)),pad=(cell,column)=>align[column]==="r"?cell.padStart(widths[column]??0):cell.padEnd(widths[column]??0);return rows.map(row=>row.map(pad).join("  ").trimEnd()).join(`
`)}export{sanitizeForTerminal,columns};
//# sourceMappingURL=chunk-VAOHILNX.js.map
