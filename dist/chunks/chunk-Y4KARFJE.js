import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{Failure,messageOf}from"./chunk-LYYJISRN.js";function explain(error){return error instanceof Failure?{text:error.message,exitCode:error.exitCode}:{text:`this is a bug in sweepgate; SWEEPGATE_DEBUG=1 shows where: ${process.env.SWEEPGATE_DEBUG&&error instanceof Error?error.stack:messageOf(error)}`,exitCode:1}}export{explain};
//# sourceMappingURL=chunk-Y4KARFJE.js.map
