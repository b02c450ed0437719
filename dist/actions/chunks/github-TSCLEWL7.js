import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-2SM2BVMH.js";import"./chunk-RCFSHZ25.js";import"./chunk-B5WGQLVC.js";import"./chunk-GRECEXCY.js";import"./chunk-AKWGXWHK.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-TSCLEWL7.js.map
