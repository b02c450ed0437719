import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
var OWN_VARIABLES="RESULT_FILENAME|RUNNER_NAME|SLURM_CONF|SLURM_CLUSTERS|SWEEPGATE_.*|GITHUB_.*",RESERVED=new RegExp(`^(${OWN_VARIABLES}|PATH|BASH_ENV|NODE_OPTIONS|LD_.*)$`),isReservedVariable=name=>RESERVED.test(name),isTooLong=(name,value)=>Buffer.byteLength(`${name}=${value}`)>=2**17,isVariableName=name=>/^[A-Za-z_]\w*$/.test(name);export{OWN_VARIABLES,isReservedVariable,isTooLong,isVariableName};
//# sourceMappingURL=chunk-E7RCRIAY.js.map
