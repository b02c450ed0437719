import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{codeFrame}from"./chunk-7YMXT65D.js";import"./chunk-2PO3JYNA.js";import"./chunk-NLTAFL36.js";export{codeFrame};
//# sourceMappingURL=code-frames-IVRBOWSI.js.map
