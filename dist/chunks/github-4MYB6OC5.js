import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openGitHub}from"./chunk-YR2J4FJJ.js";import"./chunk-4RZ72KGS.js";import"./chunk-WYZYGLNE.js";import"./chunk-JAQOS2UK.js";import"./chunk-URH7H3TD.js";export{openGitHub};
//# sourceMappingURL=github-4MYB6OC5.js.map
