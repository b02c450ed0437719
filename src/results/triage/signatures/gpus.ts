import { anyOf, decisive, not, root, secondary, vague, type Pattern } from './signature.ts';

const TOO_LITTLE_FREE = /Free memory on device|on startup is less than desired GPU memory utilization/;

/** The engine's own context and communication buffers can take about this much of a GPU before it checks. */
const OWN_MEMORY = { gib: 3, share: 0.06 };

/** vLLM gives the same message for an occupied GPU and for a memory share that no GPU can provide. */
const NEARLY_ALL_FREE: Pattern = {
  test(line) {
    const [, free, total] = /\(([\d.]{1,10})(?:-[\d.]{1,10})?\/([\d.]{1,10}) GiB\)/.exec(line) ?? [];
    return Number(free) >= Number(total) * (1 - OWN_MEMORY.share) - OWN_MEMORY.gib;
  },
};

const xid = (codes: string): RegExp => new RegExp(`\\bXid(?: \\(PCI:[^)]{1,20}\\))?:? (?:${codes})\\b`, 'i');

/** A health check's line that counts no errors. */
const NONE_COUNTED = /\b(no|0|zero) uncorrectable|[:=] {0,40}(0|no|none|false|N\/A)$|\bcheck(ing)? for\b/i;

/** These have many reasons: the job's settings, the container, the driver or the node. */
const NO_USABLE_GPU = /initializ|device ordinal|no (CUDA|ROCm)-capable device|unknown error|unhandled cuda error/i;

export const GPU_SIGNATURES = [
  decisive(
    'gpu-fault',
    anyOf(
      /uncorrectable (ECC|NVLink) error|(uncontained|double.bit) ECC error|uncorrectable hardware error/,
      /(cuda|hip)Error(ECC(Un|Not)correctable|NvlinkUncorrectable)|CUDA_ERROR_(ECC|NVLINK)_UNCORRECTABLE/,
      /fallen off the bus|GPU[ _]is[ _]lost|GPU requires reset|Unable to determine the device handle for GPU/,
      /HW Exception by GPU.{0,80}reason ?: ?ECC|RmInitAdapter failed|row remapping (failure|failed)/,
      xid('48|62|64|74|79|94|95|119|120|140|149'),
    ),
    not(NONE_COUNTED),
  ),
  root('gpu-fault', /system not yet initialized|cudaErrorSystemNotReady|CUDA_ERROR_SYSTEM_NOT_READY/),
  root('out-of-memory', TOO_LITTLE_FREE, NEARLY_ALL_FREE),
  root('gpu-occupied', TOO_LITTLE_FREE, /less than desired|Error: /),
  root(
    'gpu-occupied',
    anyOf(
      /memory capacity is unbalanced|GPUs may be occupied by other processes/,
      /devices?(\(s\))? (is\/are|is|are) busy or unavailable|cudaErrorDevicesUnavailable/,
    ),
  ),
  root(
    'gpu-occupied',
    /\bGPUs? (\d{1,2} )?(is |are )?(still|already) (draining|in use|busy|occupied)/i,
    /error|fatal/i,
  ),
  root('container-runtime', /nvidia-container-cli/, /driver\/library version mismatch/),
  root(
    'driver-too-old',
    anyOf(
      /driver version is insufficient|driver on your system is too old|cudaErrorInsufficientDriver/,
      /unsatisfied condition: cuda>=|PTX was compiled with an unsupported toolchain|cudaErrorUnsupportedPtxVersion/,
      /unsupported display driver \/ cuda driver combination|forward compatibility was attempted on non supported HW/,
      /requires a newer (CUDA )?driver|built for NVIDIA Driver Release/,
    ),
  ),
  vague('driver-too-old', /driver\/library version mismatch/i),
  root(
    'kernel-crash',
    anyOf(
      /illegal memory access|an illegal instruction was|misaligned address|device-side assert triggered/,
      /(CUDA_ERROR_|cudaError|hipError)(ILLEGAL_?(ADDRESS|INSTRUCTION)|MISALIGNED_?ADDRESS|Assert\b)/,
      /Memory access fault by GPU|HSA_STATUS_ERROR_(MEMORY_APERTURE_VIOLATION|MEMORY_FAULT|EXCEPTION|ILLEGAL_INSTR)/,
      /no kernel image is available|invalid device function|hipErrorNoBinaryForGpu/,
      /(CUDA|HIP) error: invalid configuration argument|too many resources requested for launch/,
      /out of resource: shared memory/,
      xid('13|31|43'),
    ),
  ),
  // A kernel also fails in these ways when it gives up waiting for another rank, or when memory is short.
  secondary(
    'kernel-crash',
    anyOf(
      /unspecified launch failure|(CUDA_ERROR_|cudaError|hipError)LAUNCH_?FAIL|HW Exception by GPU/,
      /(CUBLAS|CUDNN|HIPBLAS)_STATUS_(EXECUTION_FAILED|INTERNAL_ERROR)|Invalid access of peer GPU memory/,
      /(CUDA error|HIP error|Triton Error \[(CUDA|HIP)\]): invalid argument|CUDA kernel (launch )?failed|Error occurred when running GEMM/,
      /Segmentation fault|Segfault encountered|\bSIGSEGV\b|Illegal instruction|exit ?code\W{1,3}-11\b/,
    ),
  ),
  vague(
    'kernel-crash',
    /\b(CUDA|HIP|cuBLAS|CUTLASS)( runtime| driver)? error(: | in )|Triton Error \[/i,
    not(NO_USABLE_GPU),
  ),
];
