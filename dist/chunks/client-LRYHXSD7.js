import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{openRegistry}from"./chunk-M2CZXK62.js";import"./chunk-JBWX2RJK.js";import"./chunk-V7OMYIX7.js";import"./chunk-PSN7D2Q6.js";import"./chunk-G3GK7QW5.js";import"./chunk-E74V7XKC.js";import"./chunk-URH7H3TD.js";export{openRegistry};
//# sourceMappingURL=client-LRYHXSD7.js.map
