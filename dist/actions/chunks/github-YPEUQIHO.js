import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-JY7F3DJN.js";import"./chunk-3QAZAWFC.js";import"./chunk-53QOXA4H.js";import"./chunk-B5WGQLVC.js";import"./chunk-KXG6662V.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-YPEUQIHO.js.map
