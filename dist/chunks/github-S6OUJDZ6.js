import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-JNFG7FP5.js";import"./chunk-N3B5CSCM.js";import"./chunk-B6R4FKFK.js";import"./chunk-XUS5K5R5.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-S6OUJDZ6.js.map
