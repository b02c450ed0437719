import { ownValue } from '../../core/values.ts';
import type { Cause } from '../outcome.schema.ts';

interface Known extends Omit<Cause, 'id' | 'excerpt'> {
  /** The fault is with the node on which the job ran, so another node may do better. Not stored in outcomes. */
  blamesNode?: true;
}

const RERUN = { en: 'Re-run the failed jobs.', zh: '请重新运行失败的任务。' };

/** The built-in causes. Their ids are stored in outcomes, so they never change. */
const CAUSES = {
  'node-failure': {
    class: 'transient',
    blamesNode: true,
    summary: { en: 'A node failed while the job ran', zh: '任务所在节点发生故障' },
    step: RERUN,
  },
  preempted: {
    class: 'transient',
    summary: { en: 'Slurm gave the nodes to another job', zh: '节点被其他 Slurm 作业抢占' },
    step: RERUN,
  },
  'slurm-unreachable': {
    class: 'transient',
    summary: { en: "Slurm's controller did not answer", zh: 'Slurm 控制器没有响应' },
    step: RERUN,
  },
  'slurm-busy': {
    class: 'transient',
    summary: { en: 'Slurm accepts no more jobs for now', zh: 'Slurm 暂时不再接受新作业' },
    step: {
      en: 'Re-run the failed jobs when fewer jobs are queued.',
      zh: '请等排队的作业减少后，重新运行失败的任务。',
    },
  },
  'registry-unavailable': {
    class: 'transient',
    summary: { en: 'A registry was throttling or unavailable', zh: '镜像或模型仓库限流或暂时不可用' },
    step: RERUN,
  },
  'port-in-use': {
    class: 'transient',
    blamesNode: true,
    summary: { en: 'A port was already in use', zh: '端口已被占用' },
    step: RERUN,
  },
  'gpu-fault': {
    class: 'transient',
    blamesNode: true,
    summary: { en: 'A GPU of the node is faulty', zh: '节点上的 GPU 出现故障' },
    step: {
      en: 'Re-run the failed jobs, and ask an operator to check the node.',
      zh: '请重新运行失败的任务，并请运维人员检查该节点。',
    },
  },
  'gpu-occupied': {
    class: 'transient',
    blamesNode: true,
    summary: { en: "Another process holds the node's GPUs", zh: '节点的 GPU 被其他进程占用' },
    step: {
      en: 'Re-run the failed jobs. If it happens again, ask an operator to end the processes left on the node.',
      zh: '请重新运行失败的任务。若再次出现，请运维人员清理节点上的残留进程。',
    },
  },
  'file-system': {
    class: 'transient',
    blamesNode: true,
    summary: { en: 'A file system failed to read or write', zh: '文件系统读写出错' },
    step: {
      en: "Re-run the failed jobs. If it happens again, ask an operator to check the node's mounts.",
      zh: '请重新运行失败的任务。若再次出现，请运维人员检查节点的挂载。',
    },
  },
  'image-missing': {
    class: 'blocking',
    summary: { en: 'The container image is not on the cluster', zh: '集群上没有该容器镜像' },
    step: {
      en: 'An operator must import the image to the path in the log, for instance with `sweepgate stage`.',
      zh: '需要运维人员将镜像导入日志中的路径，例如使用 `sweepgate stage`。',
    },
  },
  'model-missing': {
    class: 'blocking',
    summary: { en: "The model's files were not found", zh: '找不到模型文件' },
    step: {
      en: "Check the model's name and path. An operator may have to download it to the cluster.",
      zh: '请检查模型的名称和路径，必要时请运维人员将模型下载到集群。',
    },
  },
  credentials: {
    class: 'blocking',
    summary: {
      en: 'A registry, a model hub or a git host refused access',
      zh: '镜像仓库、模型仓库或 Git 服务拒绝访问',
    },
    step: {
      en: 'Check the name in the log, and that the job has a valid token with access to it.',
      zh: '请核对日志中的名称，并确认任务持有可访问它的有效令牌。',
    },
  },
  'container-runtime': {
    class: 'blocking',
    summary: { en: 'The container could not be started', zh: '容器无法启动' },
    step: {
      en: "An operator must check the nodes' container runtime, the mounts and the image's architecture.",
      zh: '需要运维人员检查节点的容器运行时、挂载和镜像的架构。',
    },
  },
  'disk-full': {
    class: 'blocking',
    summary: { en: 'A disk or a quota is full', zh: '磁盘或配额已满' },
    step: { en: 'An operator must free space on that volume.', zh: '需要运维人员清理该存储卷的空间。' },
  },
  'huge-pages': {
    class: 'blocking',
    summary: { en: 'Huge pages could not be mapped', zh: '无法映射大页内存' },
    step: {
      en: 'An operator must reserve enough huge pages on the nodes (`vm.nr_hugepages`).',
      zh: '需要运维人员在节点上预留足够的大页（`vm.nr_hugepages`）。',
    },
  },
  'rdma-abi': {
    class: 'blocking',
    summary: { en: "The RDMA provider rejects the kernel's ABI", zh: 'RDMA provider 与内核 ABI 不兼容' },
    step: {
      en: "An operator must match the image's RDMA libraries to the nodes' driver.",
      zh: '需要运维人员使镜像中的 RDMA 库与节点驱动版本一致。',
    },
  },
  'rdma-failure': {
    class: 'blocking',
    summary: { en: 'RDMA could not be set up, or a transfer failed', zh: 'RDMA 初始化或传输失败' },
    step: {
      en: "An operator must check the fabric, the job's network devices and the limit on locked memory.",
      zh: '需要运维人员检查 RDMA 网络、任务所用的网卡和锁定内存上限。',
    },
  },
  'driver-too-old': {
    class: 'blocking',
    summary: { en: "The nodes' GPU driver is too old for the image", zh: '节点的 GPU 驱动版本过低，不支持该镜像' },
    step: {
      en: 'An operator must update the driver, unless an image built for this one exists.',
      zh: '需要运维人员升级驱动，或改用适配当前驱动的镜像。',
    },
  },
  'slurm-refused': {
    class: 'blocking',
    summary: { en: 'Slurm refuses what the job asks for', zh: 'Slurm 拒绝了任务的资源请求' },
    step: {
      en: "An operator must check the cluster's partition, account and `gres` settings.",
      zh: '需要运维人员检查集群的分区、账户和 `gres` 设置。',
    },
  },
  'workspace-unseen': {
    class: 'blocking',
    summary: { en: "The compute nodes can't see the workspace", zh: '计算节点无法访问工作区' },
    step: {
      en: 'An operator must move the checkout to a file system that the nodes mount.',
      zh: '需要运维人员将检出目录移到计算节点已挂载的文件系统上。',
    },
  },
  'out-of-memory': {
    class: 'workload',
    summary: { en: 'The workload ran out of memory', zh: '工作负载内存或显存不足' },
    step: {
      en: 'Lower the concurrency or the memory share, or spread the model over more GPUs.',
      zh: '请降低并发或内存占用比例，或将模型分布到更多 GPU 上。',
    },
  },
  'kernel-crash': {
    class: 'workload',
    summary: { en: "A GPU kernel or the engine's native code crashed", zh: 'GPU 算子或推理引擎的原生代码崩溃' },
    step: {
      en: 'Try another image or kernel backend for this GPU, and report the crash to the engine.',
      zh: '请换用适配该 GPU 的其他镜像或算子后端，并向推理引擎项目反馈。',
    },
  },
  'collective-timeout': {
    class: 'workload',
    summary: { en: 'The ranks timed out waiting for each other', zh: '各 rank 之间的通信等待超时' },
    step: {
      en: "Look in the workers' logs for the rank that stopped first, and check the network settings.",
      zh: '请在各 worker 的日志中查找最先停止的 rank，并检查网络设置。',
    },
  },
  'unknown-flag': {
    class: 'workload',
    summary: { en: 'The engine rejects one of its flags', zh: '推理引擎不接受某个启动参数' },
    step: {
      en: "Change the recipe or the script to use flags that this image's engine accepts.",
      zh: '请按此镜像中的引擎版本修改配方或脚本。',
    },
  },
  'server-unhealthy': {
    class: 'workload',
    summary: { en: 'The server never became healthy', zh: '服务始终未能就绪' },
    step: { en: "Read the server's log from its first error.", zh: '请从第一条错误开始查看服务日志。' },
  },
  'server-died': {
    class: 'workload',
    summary: { en: 'The server died or hung during the benchmark', zh: '服务在基准测试过程中退出或失去响应' },
    step: { en: "Read the end of the server's log.", zh: '请查看服务日志的末尾。' },
  },
  'client-failed': {
    class: 'workload',
    summary: { en: 'The benchmark client failed', zh: '基准测试客户端运行失败' },
    step: { en: "Read the client's output in the job's log.", zh: '请在任务日志中查看客户端的输出。' },
  },
  'time-limit': {
    class: 'workload',
    summary: { en: 'The job reached its time limit', zh: '任务超出时限' },
    step: {
      en: 'Look for a hang in the log, or raise the time limit.',
      zh: '请检查日志中是否有卡住的环节，或调高时限。',
    },
  },
  stalled: {
    class: 'workload',
    summary: { en: "The job's logs stopped growing", zh: '任务日志长时间没有新内容' },
    step: {
      en: 'Look for a hang at the end of the log, or raise `launch.silence-minutes`.',
      zh: '请查看日志末尾是否有卡住的环节，或调高 `launch.silence-minutes`。',
    },
  },
  'request-errors': {
    class: 'workload',
    summary: { en: 'Too many requests failed', zh: '失败的请求过多' },
    step: {
      en: "Look for errors in the server's log, or lower the concurrency.",
      zh: '请查看服务日志中的错误，或降低并发。',
    },
  },
  'score-below-floor': {
    class: 'workload',
    summary: { en: 'An eval scored below its floor', zh: '评测得分低于下限' },
    step: {
      en: "Check the model's answers with this image and topology.",
      zh: '请检查模型在此镜像和拓扑下的输出是否正确。',
    },
  },
  'bad-results': {
    class: 'workload',
    summary: { en: 'A result is missing or unusable', zh: '结果文件缺失或不可用' },
    step: {
      en: 'Check that the launcher leaves one whole result file for each point.',
      zh: '请确认启动器为每个测点都写出了一份完整的结果文件。',
    },
  },
  'implausible-result': {
    class: 'workload',
    summary: { en: "A result can't be true for its point", zh: '结果与计划的测点不符' },
    step: {
      en: "Read the server's log and the client's arguments. If this is intended, relax the setting that is named.",
      zh: '请检查服务日志和客户端参数。若确属预期，请放宽所提示的设置。',
    },
  },
  'result-script': {
    class: 'workload',
    summary: { en: 'The result script failed', zh: '结果处理脚本失败' },
    step: {
      en: "Read the end of the job's log. The raw results are kept.",
      zh: '请查看任务日志的末尾。原始结果已保留。',
    },
  },
  'workflow-timeout': {
    class: 'unknown',
    summary: {
      en: 'GitHub stopped the job, though the run was not cancelled',
      zh: '运行并未取消，但任务被 GitHub 中止',
    },
    step: {
      en: 'The job timed out, or its runner was shut down. Read the end of its log, then re-run the failed jobs.',
      zh: '任务已超时，或其 runner 被关闭。请查看日志末尾，然后重新运行失败的任务。',
    },
  },
  'no-outcome': {
    class: 'unknown',
    summary: { en: 'The job never got a runner, or left no outcome', zh: '任务未分配到 runner，或没有留下结果记录' },
    step: {
      en: 'Check that a runner with its labels is online, then re-run the failed jobs.',
      zh: '请确认带有相应标签的 runner 在线，然后重新运行失败的任务。',
    },
  },
  unknown: {
    class: 'unknown',
    summary: { en: 'No known cause matches', zh: '未匹配到已知原因' },
    step: { en: "Read the job's log.", zh: '请查看任务日志。' },
  },
} satisfies Record<string, Known>;

export type CauseId = keyof typeof CAUSES;

export function causeOf(id: CauseId, excerpt: string): Cause {
  const { class: causeClass, summary, step } = CAUSES[id];
  return { id, class: causeClass, summary, step, excerpt };
}

/** Whether the cause is a fault of the node on which the job ran. */
export const blamesNode = ({ id }: Cause): boolean => ownValue<Known>(CAUSES, id)?.blamesNode === true;
