import { anyOf, root, secondary, vague, warning } from './signature.ts';

/** Launchers probe the fabric before they start, and report what they miss without stopping. */
const MARKED_AS_ERROR = /error|fatal|exception|non-zero status|^[EF]\d{4}/i;

export const NETWORK_SIGNATURES = [
  // libibverbs prints this for every provider that does not fit, also for devices that the job does not use.
  warning('rdma-abi', /does not support the kernel ABI/i),
  root('rdma-failure', /\b(ibv|mlx5dv|rdma)_(reg|create|modify|open|alloc|get|query|devx|resolve)_\w/, /fail/i),
  root(
    'rdma-failure',
    anyOf(
      /Failed to register memory|No available RNIC|RegisterRdmaMemoryRegion failed/,
      /Failed to (modify|create) (QP|completion queue)|NET\/IB ?: .{0,80}(async fatal event|Unable to open device)/,
      /Failed to (open|query) (RDMA |IB )?device (mlx|bnxt|ionic|rdma)|Failed to initialize any NET plugin/,
      /network (IB|AWS Libfabric) not found/,
      /Couldn't (allocate MR|create (QP|CQ))|error initializing an OpenFabrics device/,
      /fi_(mr_reg\w{0,6}|getinfo|domain|enable)\b.{0,40}fail/,
    ),
  ),
  root(
    'rdma-failure',
    /(no|unable to (detect|find)|failed to (get|find)) (any |active |available |usable )?(RDMA|IB|InfiniBand) (devices?|NICs?|ports?)/i,
    MARKED_AS_ERROR,
  ),
  // A transfer also fails when the process at its other end has died.
  secondary(
    'rdma-failure',
    anyOf(
      /NET\/(IB|OFI).{0,12}(Got (completion|CQE)|Request completed with error)|retry counter exceeded|IBV_WC_\w{1,20}_ERR/,
      /Process failed for slice|Failed to complete transfers|Unable to create ah\b|connect EPS failed|Work Request Flushed/,
      /NIXL_ERR_|\bUCX {1,4}ERROR|KVTransferError|Failed to send kv chunk|Mooncake transfer (engine init\w{0,12} )?failed/,
      /nixl\w{1,30}Error|NIXL (transfer|handshake) fail|Transfer ?Engine init\w{0,12} failed|Failed to get kvcache from prefill/,
      /\b(local (protection|length|QP operation)|remote (access|operation|invalid request)) error/,
      /NET\/IB.{0,40}Got async event.{0,60}error|RDMA_CM_EVENT_(\w{1,20}_ERROR|REJECTED|UNREACHABLE)|ib_mlx5_log\.c/,
    ),
  ),
  secondary(
    'rdma-failure',
    /\b(RDMA|IBGDA|IBRC|RoCE|InfiniBand)\b|nvshmem.{0,60}(init|transport)/i,
    /fail/i,
    MARKED_AS_ERROR,
  ),
  vague(
    'rdma-failure',
    /Mooncake (transfer|memory)|\b(ibverbs|RNIC|mlx5_\w|ibv_\w)|\brdma_\w{1,20}\.cpp/i,
    /fail|error/i,
  ),
  root('port-in-use', /address (already )?in use|\bEADDRINUSE\b|port \d{1,5} is (already )?in use/i),
  root('port-in-use', /port is already allocated|is used by a process already/),
  root(
    'port-in-use',
    anyOf(
      /\bAddrInUse\b|\bport\b.{0,40}\balready (in use|bound|taken|occupied)/,
      /\bport:? \d{1,5} is (occupied|busy|being used)|_port at \d{1,5} is not available/,
    ),
  ),
  // Launchers print this too, in jobs that need no RDMA.
  warning('rdma-failure', /^No IB devices found/),
  secondary('node-failure', /\. \d{1,6}\/\d{1,6} (clients|workers) joined|RendezvousTimeoutError/),
  secondary(
    'collective-timeout',
    anyOf(
      /collective operation timeout|watchdog (timeout|got stuck)|NCCL (communicator |operations? )?(timeout|timed out)/,
      /Some NCCL operations have failed or timed out|Timed out waiting \d{1,12}ms for (send|recv) operation/,
      /DeepEP (error: )?.{0,30}timeout|RPC call to \w{1,60} timed out|Hang detected (after|on rank)/,
      /Timed out initializing process group|monitoredBarrier in \d|wait timeout after \d{1,12}ms/,
      /watchdog (thread )?hang|heartbeat monitor.{0,60}(stuck|timeout)/,
      /(Received|Observed) .{0,30}dump signal .{0,40}(timeout|another)/,
      /\b(all_?reduce|all_?gather|all_?to_?all|barrier|collective|RCCL|NVSHMEM)\b.{0,30}\b(timed out|timeout(?! ?[=(:]))/,
      /timeout (for|in) (dispatch|combine)|RayChannelTimeoutError|Socket Timeout$|Application timeout caused pair closure/,
    ),
  ),
  // A wrong address or network interface is the usual reason, so this is not taken for a lost node.
  vague('collective-timeout', /client socket has timed out after/),
  vague(
    'collective-timeout',
    /Gloo connectFullMesh failed.{0,200}timed? ?out|Did not receive response from front-end process within/i,
  ),
];
