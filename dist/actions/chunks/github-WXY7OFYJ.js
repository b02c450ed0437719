import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-PWCKXOVB.js";import"./chunk-GUCR4KMT.js";import"./chunk-7N5MTCWG.js";import"./chunk-B5WGQLVC.js";import"./chunk-TH7KCGR2.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-WXY7OFYJ.js.map
