import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{setMaxListeners}from"node:events";import{setTimeout}from"node:timers/promises";var LONGEST_MS=2**31-1,systemClock={now:()=>Date.now(),async sleep(ms,signal){signal&&setMaxListeners(0,signal),await setTimeout(Math.min(ms,LONGEST_MS),void 0,{signal}).catch(()=>{})}};export{systemClock};
//# sourceMappingURL=chunk-TXLSDRX4.js.map
