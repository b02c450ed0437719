import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
var TARGETED_WORKFLOW="e2e-tests.yml",sweepName=pullRequest=>`PR ${pullRequest} sweep`,sweptPull=runTitle=>Number(/\bPR (\d{1,9}) sweep\b/.exec(runTitle)?.[1])||void 0;export{TARGETED_WORKFLOW,sweepName,sweptPull};
//# sourceMappingURL=chunk-ARK3XMPD.js.map
