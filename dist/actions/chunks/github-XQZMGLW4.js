import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-W35N3UPA.js";import"./chunk-GBDO22WD.js";import"./chunk-B5WGQLVC.js";import"./chunk-NVK6C66D.js";import"./chunk-BDWUZVSC.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-XQZMGLW4.js.map
