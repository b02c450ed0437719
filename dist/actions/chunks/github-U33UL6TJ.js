import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-JT2WXVU4.js";import"./chunk-DFZ544EV.js";import"./chunk-AJN6BJNZ.js";import"./chunk-B5WGQLVC.js";import"./chunk-D5VELJSX.js";import"./chunk-CKMWSHCG.js";import"./chunk-HHKAQ2QT.js";export{openGitHub};
//# sourceMappingURL=github-U33UL6TJ.js.map
