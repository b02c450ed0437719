import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{$,ExecaError,ExecaSyncError,execa,execaCommand,execaCommandSync,execaNode,execaSync,getCancelSignal,getEachMessage,getOneMessage,parseCommandString,sendMessage}from"./chunk-67TVAURJ.js";import"./chunk-URH7H3TD.js";export{$,ExecaError,ExecaSyncError,execa,execaCommand,execaCommandSync,execaNode,execaSync,getCancelSignal,getEachMessage,getOneMessage,parseCommandString,sendMessage};
//# sourceMappingURL=execa-WAV2HN3G.js.map
