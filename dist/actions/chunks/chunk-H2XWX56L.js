import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
var BRANCH_NAME="^(?!.*(\\.\\.|//|/\\.|\\.lock(/|$)))\\w([\\w./-]*\\w)?$",THRESHOLD_NAMES=JSON.parse('["throughput-percent","latency-percent","p99-percent","score-points"]');export{BRANCH_NAME,THRESHOLD_NAMES};
//# sourceMappingURL=chunk-H2XWX56L.js.map
