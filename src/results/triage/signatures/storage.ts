import { anyOf, FAILED, not, root, vague } from './signature.ts';

/** Network libraries and terminals use the same error numbers as file systems. */
const NOT_A_FILE =
  /\b(UCX|NCCL|NIXL|ibv_|mlx5|rdma|socket|tty|termios|standard (in|out)put)|\/dev\/(pts|kfd|dri|nvidia|infiniband)/i;
const PATH = /[\s'"‘]\/\w/;
const FILE_TOOL = /\b(cp|mv|ls|tar|cat|mkdir|rsync|dd|getcwd|SafetensorError|filesystem error): /;

export const STORAGE_SIGNATURES = [
  root(
    'disk-full',
    /no space left on device|disk quota exceeded|\bENOSPC\b|\bEDQUOT\b|not enough (free )?(disk )?space/i,
  ),
  root(
    'disk-full',
    /insufficient (free )?(disk|storage) space|(disk|file ?system) is full|out of disk space|enough free space in|\bStorageFull\b/i,
  ),
  root(
    'disk-full',
    anyOf(
      /Error while creating shared memory segment|failed to extend \/dev\/shm|insufficient shared memory \(shm\)/,
      /(insufficient|not enough) (free )?space in \/dev\/shm|out of shared memory|unable to (write to|resize) file <\/torch_/,
    ),
  ),
  root('huge-pages', /huge[ _-]?(pages?|tlb)/i, /\b(mmap|map|allocat|reserv|nr_hugepages)/i, FAILED),
  // The controller can't write to its state directory.
  root('disk-full', /I\/O error writing script\/environment to file/),
  root(
    'huge-pages',
    /\b(no|not enough|insufficient) (free |available )?(\d{1,8} ?[kMG]B )?huge ?pages|Cannot get hugepage information/i,
    /error|fatal|fail|cannot|insufficient|not enough/i,
  ),
  // PyTorch's and curl's words for a write that came up short.
  vague(
    'disk-full',
    /PytorchStreamWriter failed writing|Failure writing output to destination|Failed to write to output filesystem/,
  ),
  root(
    'file-system',
    anyOf(
      /stale (NFS )?file handle|\bESTALE\b|\[Errno (5|121)\] |Input\/output error \(os error 5\)/,
      /Cannot send after transport endpoint shutdown|\bEIO: i\/o error/,
      /\bLustreError\b|nfs: server \S{1,100} not responding/,
    ),
    not(NOT_A_FILE),
  ),
  root(
    'file-system',
    /Input\/output error|Transport endpoint is not connected|Remote I\/O error/i,
    anyOf(PATH, FILE_TOOL),
    not(NOT_A_FILE),
  ),
];
