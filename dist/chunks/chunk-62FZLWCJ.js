import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
var VERSION="0.1.0";export{VERSION};
//# sourceMappingURL=chunk-62FZLWCJ.js.map
