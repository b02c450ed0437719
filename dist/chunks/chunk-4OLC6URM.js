import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{groupBy}from"./chunk-AQVBW5U7.js";var LARGEST_MATRIX=256;function shardsOf({jobs,canary}){return[...groupBy(jobs.filter(({id})=>id!==canary),({row})=>row.runner)].flatMap(([runner,group])=>Array.from({length:Math.ceil(group.length/LARGEST_MATRIX)},(_,index)=>({runner,jobs:group.slice(index*LARGEST_MATRIX,(index+1)*LARGEST_MATRIX).map(({id})=>id)})))}export{LARGEST_MATRIX,shardsOf};
//# sourceMappingURL=chunk-4OLC6URM.js.map
