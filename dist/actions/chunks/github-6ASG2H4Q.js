import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-2YSLF4VH.js";import"./chunk-G2V4DMLW.js";import"./chunk-CVGG4ERL.js";import"./chunk-B5WGQLVC.js";import"./chunk-EZZOCEQB.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-6ASG2H4Q.js.map
