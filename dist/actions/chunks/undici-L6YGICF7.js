import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{require_undici}from"./chunk-TSZOYJRM.js";import"./chunk-HHKAQ2QT.js";export default require_undici();
//# sourceMappingURL=undici-L6YGICF7.js.map
