import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-QUYN5MPB.js";import"./chunk-D4JJLIVY.js";import"./chunk-TXLSDRX4.js";import"./chunk-MUNNCQQK.js";import"./chunk-CLAD5EMM.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-BRG375X4.js.map
