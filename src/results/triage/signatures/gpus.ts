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
const NONE_COUNTED =
  /\b(no|0|zero) (uncorrect|ECC|double)|[:=] {0,40}(0|no|none|false|N\/A)($|,| \()|\bcheck(ing)? for\b/i;

/** These have many reasons: the job's settings, the container, the driver or the node. */
const NO_USABLE_GPU =
  /initializ|device ordinal|NoDevice|InvalidDevice\b|no (CUDA|ROCm)-capable device|unknown error|unhandled cuda error/i;

export const GPU_SIGNATURES = [
  decisive(
    'gpu-fault',
    anyOf(
      /uncorrectable (ECC|NVLink) error|(uncontained|double.bit) ECC error|uncorrectable hardware error/,
      /(cuda|hip)Error(ECC(Un|Not)correctable|NvlinkUncorrectable)|CUDA_ERROR_(ECC|NVLINK)_UNCORRECTABLE/,
      /fallen off the bus|GPU[ _]is[ _]lost|GPU requires reset|Unable to determine the device handle for GPU/,
      /HW Exception by GPU.{0,80}reason ?: ?ECC|RmInitAdapter failed|row remapping (failure|failed)/,
      /ECC (error )?uncorrectable|uncorrect(able|ed) (ECC|memory|HBM|RAS|DRAM|SRAM)\b|HSA_STATUS_ERROR_\w{0,20}ECC/,
      /GPU (reset|recovery) (is )?required|NVML_ERROR_RESET_REQUIRED|NVMLError_(GpuIsLost|ResetRequired)/,
      /Timeout (after \d{1,3}s of )?waiting for RPC from GPU\d{0,2} GSP|\bSXid\b.{0,60}(?<!Non-)\bFatal\b/,
      /amdgpu.{0,60}device lost from bus/,
      xid('48|62|64|74|79|94|95|119|120|140|143|149'),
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
      /CUDA_ERROR_DEVICE_(UNAVAILABLE|ALREADY_IN_USE)|exclusive-thread device already in use/,
    ),
  ),
  root(
    'gpu-occupied',
    anyOf(
      /\bGPUs? (\d{1,2} |memory )?(is |are )?(still|already) (draining|in use|busy|occupied|held)/,
      /\b(stale|leftover|orphan(ed)?) (GPU process|process(es)? .{0,30}\bGPU)/,
      /\bGPUs? .{0,30}(in use|occupied|held) by (an)?other (process|job)/,
    ),
    /\b(error|fatal)\b[:\]]|Error: /i,
  ),
  root('container-runtime', /nvidia-container-cli/, /driver\/library version mismatch/),
  root(
    'driver-too-old',
    anyOf(
      /driver version is insufficient|driver on your system is too old|cudaErrorInsufficientDriver/,
      /unsatisfied condition: cuda>=|PTX was compiled with an unsupported toolchain|cudaErrorUnsupportedPtxVersion/,
      /unsupported display driver \/ cuda driver combination|forward compatibility was attempted on non supported HW/,
      /requires a newer (CUDA )?driver|built for NVIDIA Driver Release/,
      /CUDA_ERROR_(UNSUPPORTED_PTX_VERSION|SYSTEM_DRIVER_MISMATCH|COMPAT_NOT_SUPPORTED_ON_DEVICE)/,
      /(cuda|hip)Error(CallRequiresNewer|Insufficient)Driver/,
      /\bdriver (version )?(\S{1,20} )?is too old|(update|upgrade) your (NVIDIA |GPU |CUDA )?driver|Unsupported \.version \d/,
      /not supported in the installed CUDA driver|libcuda\.so\S{0,20}: undefined symbol/,
      /undefined symbol: (cu|nvml)(Device|TensorMap|Green|Ctx|Multicast)\w/,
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
      /CUDA_ERROR_(NO_BINARY_FOR_GPU|INVALID_PC|HARDWARE_STACK_ERROR|ASSERT|LAUNCH_OUT_OF_RESOURCES)|cudaErrorNoKernelImage/,
      /hardware stack error|invalid program counter|device kernel image is invalid|Warp (Illegal|Out Of Range|MMU Fault)/,
      /\bthread: \[\d{1,4},\d{1,4},\d{1,4}\] Assertion|HSA_STATUS_ERROR_INVALID_(ISA|CODE_OBJECT|PACKET_FORMAT)|GPU core ?dump/,
      xid('13|31|43'),
    ),
  ),
  // A kernel also fails in these ways when it gives up waiting for another rank, or when memory is short.
  secondary(
    'kernel-crash',
    anyOf(
      /unspecified launch failure|(CUDA_ERROR_|cudaError|hipError)LAUNCH_?FAIL|HW Exception by GPU/,
      /(CUBLAS|CUDNN|HIPBLAS)_STATUS_(EXECUTION_FAILED|INTERNAL_ERROR)|Invalid access of peer GPU memory/,
      /(CUDA error|HIP error|Triton Error \[(CUDA|HIP)\]): invalid argument|CUDA kernel (launch )?failed/,
      /Error occurred when running GEMM/,
      /Segmentation fault|Segfault encountered|\bSIGSEGV\b|Illegal instruction|exit ?code\W{1,3}-11\b/,
      /\b(signal|exit ?code|exit status)\W{1,3}(SIGILL|SIGFPE|139|132)\b|\b(caught|received|on|by) signal (4|8|11)\b/,
      /Floating point exception/,
      /double free or corruption|(free|malloc|munmap_chunk)\(\): (invalid|corrupted|double)|stack smashing detected|\bGPU Hang\b/,
    ),
  ),
  vague(
    'kernel-crash',
    anyOf(
      /\b(CUDA|HIP|cuBLAS(Lt)?|cuDNN|hipBLAS(Lt)?|rocBLAS|CUTLASS)( runtime| driver)? (error|exception)(: | in | at | \(|:? \d)/,
      /Triton Error \[/,
      /\b(CUBLAS|CUDNN|HIPBLAS|ROCBLAS|CUSOLVER|CUSPARSE)_STATUS_(?!SUCCESS)|Failed: (Cuda|HIP) error/,
      /cutlass.{0,40}(Error Internal|failed)/,
      /Assertion (failed|error).{0,300}\/(kernels|csrc|cutlass\w{0,20})\//,
      /\bamdgpu\b.{0,60}(page fault|GPU reset begin|ring \S{1,30} timeout)/,
      /Capture cuda graph failed|Error in function '\w{1,80}' at|Missing TRTLLM-GEN kernel|Ninja build failed/,
      /ptxas (fatal|error)|PTXASError|PassManager::run failed|LLVM ERROR|NVCC compilation failed|Unsupported gpu architecture/,
      /\.cuh?[:(]\d{1,6}\b.{0,80}(fail|error)|(failed|error).{0,120}\.cuh?:\d/,
      /failed to (run|launch) .{0,40}(kernel|gemm)|device_gemm .{0,60}does not support/,
    ),
    not(NO_USABLE_GPU),
  ),
];
