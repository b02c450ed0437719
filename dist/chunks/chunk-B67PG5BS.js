import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{isMap}from"./chunk-VTAKZX5R.js";import{createHash}from"node:crypto";function canonical(value){if(Array.isArray(value))return`[${value.map(canonical).join(",")}]`;if(!isMap(value))return JSON.stringify(value);let fields="";for(let key of Object.keys(value).sort())value[key]!==void 0&&(fields+=`,${JSON.stringify(key)}:${canonical(value[key])}`);return`{${fields.slice(1)}}`}var escapeUnit=unit=>`\\u${unit.charCodeAt(0).toString(16).padStart(4,"0")}`;function digestOf(value){return createHash("sha256").update(canonical(value).replace(/[\u007f-\uffff]/g,escapeUnit)).
digest("hex")}export{canonical,escapeUnit,digestOf};
//# sourceMappingURL=chunk-B67PG5BS.js.map
