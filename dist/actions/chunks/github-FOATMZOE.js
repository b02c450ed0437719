import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-AS6BN6TV.js";import"./chunk-4YCVELQL.js";import"./chunk-4XUIO66Z.js";import"./chunk-B5WGQLVC.js";import"./chunk-2NS34X2U.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-FOATMZOE.js.map
