import type { Cause } from '../outcome.schema.ts';

type Known = Omit<Cause, 'id' | 'excerpt'>;

const RERUN = { en: 'Re-run the failed jobs.', zh: '请重新运行失败的任务。' };

/** The built-in causes. Their ids are stored in outcomes, so they never change. */
const CAUSES = {
  'node-failure': {
    class: 'transient',
    summary: { en: 'A node failed while the job ran', zh: '任务所在节点发生故障' },
    step: RERUN,
  },
  preempted: {
    class: 'transient',
    summary: { en: 'Slurm gave the nodes to another job', zh: '节点被其他 Slurm 任务抢占' },
    step: RERUN,
  },
  'slurm-unreachable': {
    class: 'transient',
    summary: { en: "Slurm's controller did not answer", zh: 'Slurm 控制器没有响应' },
    step: RERUN,
  },
  'registry-unavailable': {
    class: 'transient',
    summary: { en: 'A registry was throttling or unavailable', zh: '镜像或模型仓库限流或暂时不可用' },
    step: RERUN,
  },
  'port-in-use': {
    class: 'transient',
    summary: { en: 'A port was already in use', zh: '端口已被占用' },
    step: RERUN,
  },
  'image-missing': {
    class: 'blocking',
    summary: { en: 'The container image is not on the cluster', zh: '集群上没有该容器镜像' },
    step: {
      en: 'An operator must import the image to the path in the log, for instance with `sweepgate stage`.',
      zh: '需要运维人员将镜像导入日志中的路径，例如使用 `sweepgate stage`。',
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
  'time-limit': {
    class: 'workload',
    summary: { en: 'The job reached its time limit', zh: '任务超出时限' },
    step: {
      en: 'Look for a hang in the log, or raise the time limit.',
      zh: '请检查日志中是否有卡住的环节，或调高时限。',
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
    summary: { en: 'An eval scored below its floor', zh: '评估得分低于下限' },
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

export const causeOf = (id: CauseId, excerpt: string): Cause => ({ id, ...CAUSES[id], excerpt });
