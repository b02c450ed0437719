import { anyOf, FAILED, not, root } from './signature.ts';

/** Network libraries and terminals use the same error numbers as file systems. */
const NOT_A_FILE = /\b(UCX|NCCL|NIXL|ibv_|mlx5|rdma|socket|tty|termios)|\/dev\/(pts|kfd|dri|nvidia|infiniband)/i;
const PATH = /[\s'"‘]\/\w/;

export const STORAGE_SIGNATURES = [
  root('disk-full', /no space left on device|disk quota exceeded|\bENOSPC\b|\bEDQUOT\b|not enough (free disk )?space/i),
  root(
    'disk-full',
    /Error while creating shared memory segment|failed to extend \/dev\/shm|insufficient shared memory \(shm\)/,
  ),
  root('huge-pages', /huge[ _-]?(pages?|tlb)/i, /\b(mmap|map|allocat)/i, FAILED),
  root(
    'file-system',
    anyOf(
      /stale (NFS )?file handle|\bESTALE\b|\[Errno (5|121)\] |Input\/output error \(os error 5\)/,
      /Cannot send after transport endpoint shutdown/,
      /\bLustreError\b|nfs: server \S{1,100} not responding/,
    ),
    not(NOT_A_FILE),
  ),
  root(
    'file-system',
    /Input\/output error|Transport endpoint is not connected|Remote I\/O error/i,
    PATH,
    not(NOT_A_FILE),
  ),
];
