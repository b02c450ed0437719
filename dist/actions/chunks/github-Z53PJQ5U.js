import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-P4CNYSP4.js";import"./chunk-DFZ544EV.js";import"./chunk-FQDVBT7X.js";import"./chunk-B5WGQLVC.js";import"./chunk-GQFYJY63.js";import"./chunk-VC3XYFBQ.js";import"./chunk-HHKAQ2QT.js";export{openGitHub};
//# sourceMappingURL=github-Z53PJQ5U.js.map
