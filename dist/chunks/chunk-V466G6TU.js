import { createRequire as __createRequire } from 'module'; const require = __createRequire(import.meta.url);
import{additionalSettingsOf}from"./chunk-SYZP2RPC.js";import{DOCKER_HUB,isImageAlias,parseImage}from"./chunk-6PVPICZQ.js";import{isMultiNode}from"./chunk-AYZSTX7E.js";import{isMap,ownValue}from"./chunk-VTAKZX5R.js";import{InputError}from"./chunk-IIIJ3Y5V.js";var DEFAULT_NGINX="nginx:1.27.4";function containersIn(value){return isMap(value)?Object.entries(value).flatMap(([key,inner])=>typeof inner=="string"&&/^(\w+_)?container(_image)?$/.test(key)?[inner]:containersIn(inner)):[]}function imageNamed(name,{row},{facts},recipe){if(!isImageAlias(name))return/^[/~.$]|\.sqsh$/.test(name)?void 0:name;let{containers,...lists}=facts.slurm?.["srt-slurm"]??{},stated=ownValue(containers,name);return stated!==void 0?stated:name===recipe?.text("model","container")||
lists["container-aliases"]?.includes(name)?row.image:name===recipe?.text("frontend","nginx_container")||lists["nginx-aliases"]?.includes(name)?containers?.nginx??DEFAULT_NGINX:void 0}function containersOf(job,target,recipe){let named=[...Object.entries(additionalSettingsOf(job.row)).flatMap(([name,value])=>name.endsWith("_IMAGE")?value:[]),...containersIn(recipe?.content)].flatMap(name=>{let image=imageNamed(name,job,target,recipe);return image===void 0?[]:[[name,image]]}),own=job.row.image.startsWith(
"/")?[]:[[job.row.image,job.row.image]];return new Map([...own,...named])}var imagesOf=(job,target,recipe)=>[...new Set(containersOf(job,target,recipe).values())];import path from"node:path";var treeOf=({folder})=>path.join(folder,"tree"),workspaceOf=(dir,{root})=>path.join(treeOf(dir),root),logOf=({folder})=>path.join(folder,"job.log"),homeOf=host=>host.HOME??"/",slurmName=(subject,{tag})=>`${subject}.${tag}`,quoted=word=>/^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word)?word:`'${word.replaceAll("'","'\\''")}'`,shellLine=words=>words.map(quoted).join(" ");import path2 from"node:path";var HUB_REGISTRY="registry-1.docker.io",hostPath=(written,home)=>written.startsWith("~/")?path2.join(home,written.slice(2)):written;function squashFile(image,squash,home){let style=squash["key-style"]??"underscore",name=style==="plus-strip-nvcr"?image.replace(/^nvcr\.io[/#]/,""):image;return path2.join(hostPath(squash.dir,home),`${name.replace(/[/:@#]/g,style==="underscore"?"_":"+")}.sqsh`)}function enrootName(reference){let{value:image,error:problem}=parseImage(reference);if(!image)throw new InputError(
`\`${reference}\` is not an image: ${problem.en}`);let{registry,explicitRegistry,repository,tag,digest}=image;return!explicitRegistry&&digest===void 0?reference.replace("#","/"):`${registry===DOCKER_HUB?HUB_REGISTRY:registry}#${repository}:${digest??tag??"latest"}`}var enrootUri=reference=>`docker://${enrootName(reference)}`,isPerNode=squash=>squash.import!=="unchecked"&&(squash.import==="all-nodes"||squash.visibility==="node-local");var STAGE_SCRIPT_FILE="stage.sh",TRY_LATER=75,DEFAULT_LOCK_SECONDS=1800,IMPORT_MINUTES=180,STAGE_SCRIPT=`#!/bin/sh
mode=$1 file=$2 uri=$3 patience=$4
fail() { echo "sweepgate: $2" >&2; exit "$1"; }
need() { command -v "$1" >/dev/null || fail 1 "$1 is needed on $(uname -n), but is not on PATH"; }
# Listing reads the tables at the file's end, so it refuses a truncated file, which -s accepts.
whole() { [ -f "$1" ] && unsquashfs -l "$1" >/dev/null 2>&1; }

need unsquashfs
if [ "$mode" = check ]; then
  whole "$file" || fail 1 "container image path does not exist or is damaged: $file"
  exit 0
fi

need flock
mkdir -p "$(dirname "$file")" || exit 1
[ -e "$file.lock" ] || (umask 0 && : >>"$file.lock") || fail 1 "can't write in $(dirname "$file")"
# NFS locks only what is open for writing, but another user's lock may be read-only.
if [ -w "$file.lock" ]; then exec 9>>"$file.lock"; else exec 9<"$file.lock"; fi
flock -w "$patience" 9 || fail ${TRY_LATER} "another import has held $file.lock for $patience s"
whole "$file" && exit 0

need enroot
# With the lock held, any such folder is what a killed import left.
rm -rf "$file".sweepgate-*
work=$(mktemp -d "$file.sweepgate-XXXXXX") || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 143' HUP INT TERM
transient='(error|status|code|http[^ ]*):? (429|5[0-9][0-9])|too ?many ?requests|timed out|connection (reset|refused)'
transient="$transient|could not resolve|temporar|unexpected eof|transfer closed|checksum mismatch"
for pause in 2 10 none; do
  echo "sweepgate: importing $uri"
  if enroot import -o "$work/partial" "$uri" >"$work/log" 2>&1 </dev/null; then
    if whole "$work/partial"; then
      chmod a+r "$work/partial" && mv -f "$work/partial" "$file"
      exit
    fi
    echo "sweepgate: the imported file is damaged"
  else
    tail -n 20 "$work/log"
    tail -n 20 "$work/log" | grep -Eiq "$transient" || fail 1 "enroot could not import $uri"
  fi
  rm -f "$work/partial"
  [ "$pause" = none ] || sleep "$pause"
done
fail ${TRY_LATER} "three imports of $uri failed"
`,lockSeconds=squash=>squash["lock-timeout-s"]??DEFAULT_LOCK_SECONDS,stageMinutes=squash=>Math.ceil(lockSeconds(squash)/60)+IMPORT_MINUTES;function stageWords(script,image,squash,home){let mode=squash.import==="pre-staged"?"check":"import";return["sh",script,mode,squashFile(image,squash,home),enrootUri(image),String(lockSeconds(squash))]}import path3 from"node:path";var CONTAINER_WORKSPACE="/workspace",EVERY_NODE=["srun","--ntasks-per-node=1","--kill-on-bad-exit=1","--export=ALL"],partitionOf=({row},{facts})=>additionalSettingsOf(row).SLURM_PARTITION||facts.slurm?.partition,option=(name,value)=>value===void 0||value===""?[]:[`--${name}=${value}`];function resourceOptions(slurm,{gpus}){if(slurm["cpus-per-task"]&&slurm["cpus-per-gpu"])throw new InputError("Slurm refuses `cpus-per-task` together with `cpus-per-gpu`; keep one in the runners file");return gpus===
0?option("cpus-per-task",slurm["cpus-per-task"]):[...option("gres",slurm.gres?.replaceAll("{gpus}",String(gpus))),...option("cpus-per-task",slurm["cpus-per-task"]),...option("cpus-per-gpu",slurm["cpus-per-gpu"]),...slurm.exclusive?["--exclusive"]:[]]}function batchLaunch(slurm,allocation,dir,{commands,cwd,env}){let script=path3.join(dir.folder,"job.sh"),lines=commands.map((words,index)=>(index===commands.length-1?"exec ":"")+shellLine(words)),argv=["sbatch",`--nodes=${allocation.nodes}`,"--ntask\
s-per-node=1",`--time=${allocation.minutes}`,...option("account",slurm.account),...option("exclude",slurm.exclude?.join(",")),...resourceOptions(slurm,allocation),...slurm["salloc-args"]??[],...option("partition",allocation.partition),`--job-name=${slurmName(allocation.subject,dir)}`,`--output=${logOf(dir).replaceAll("%","%%")}`,"--export=ALL","--no-requeue","--parsable",script],text=["#!/bin/sh","set -e",shellLine(["cd",cwd]),...lines,""].join(`
`);return{setup:[],files:{[script]:text},argv,cwd,env}}function isContained({row},{container,facts}){let which=container??(facts.slurm?.squash?"single-node":"never");return which==="always"||which==="single-node"&&!isMultiNode(row)}function containerOf({job:{row},target,host},workspace){let{squash,volumes={}}=target.facts.slurm??{},home=homeOf(host),mounts=Object.values(volumes).map(volume=>{let source=hostPath(volume.path,home);return`${source}:${hostPath(volume.mount??source,home)}${volume["re\
ad-only"]?":ro":""}`}),{image}=row;return image.startsWith("/")||(image=squash?squashFile(image,squash,home):enrootName(image)),{image,mounts:[`${workspace}:${CONTAINER_WORKSPACE}`,...mounts].join(",")}}function slurmLaunch(assignment,dir,bare){let{job,target,recipe,host}=assignment,{slurm={}}=target.facts,{image,mounts}=containerOf(assignment,bare.cwd),contained=isContained(job,target);if(contained&&/[,:]/.test(bare.cwd))throw new InputError(`pyxis can't mount ${bare.cwd}; move the repository t\
o a path without \`,\` or \`:\``);let inContainer=["env",`GITHUB_WORKSPACE=${CONTAINER_WORKSPACE}`,...EVERY_NODE,...option("cpus-per-task",slurm["cpus-per-task"]),`--container-image=${image}`,`--container-mounts=${mounts}`,`--container-workdir=${CONTAINER_WORKSPACE}`,"--no-container-mount-home","--no-container-entrypoint","--container-remap-root",...slurm["srun-args"]??[]],{squash}=slurm,stager=path3.join(dir.folder,STAGE_SCRIPT_FILE),imports=squash&&isPerNode(squash)?imagesOf(job,target,recipe).
map(name=>[...EVERY_NODE,...stageWords(stager,name,squash,homeOf(host))]):[],gpus=isMultiNode(job.row)?target.facts["gpus-per-node"]??Math.ceil(job.gpus/job.nodes):job.gpus,{id:subject,nodes,timeLimitMinutes:minutes}=job,launch=batchLaunch(slurm,{subject,partition:partitionOf(job,target),nodes,gpus,minutes},dir,{commands:[...imports,[...contained?inContainer:[],...bare.argv]],cwd:bare.cwd,env:{...bare.env,SWEEPGATE_CONTAINER_IMAGE:image,SWEEPGATE_CONTAINER_MOUNTS:mounts}});return imports.length>
0?{...launch,files:{...launch.files,[stager]:STAGE_SCRIPT}}:launch}var sbatchJobId=output=>[...output.matchAll(/^(\d+)(;\S+)?$/gm)].at(-1)?.[1];export{containersOf,imagesOf,treeOf,workspaceOf,logOf,homeOf,slurmName,shellLine,hostPath,squashFile,enrootName,enrootUri,isPerNode,STAGE_SCRIPT_FILE,TRY_LATER,STAGE_SCRIPT,stageMinutes,stageWords,CONTAINER_WORKSPACE,partitionOf,batchLaunch,slurmLaunch,sbatchJobId};
//# sourceMappingURL=chunk-V466G6TU.js.map
