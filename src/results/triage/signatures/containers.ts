import { anyOf, not, root, vague } from './signature.ts';

/** Every error of pyxis begins with these lines. */
const PYXIS_WRAPPER = /pyxis: (child \d|printing )/;

export const CONTAINER_SIGNATURES = [
  root(
    'container-runtime',
    anyOf(
      /the image is built for another architecture|exec format error|could not run on the host's/,
      /no matching manifest for|no image found in (manifest list|image index) for architecture/,
      /failed to create (user|mount) namespace|cannot (clone|set up namespace)|insufficient UIDs or GIDs/,
      /(Cannot|while trying to) connect to (the )?Docker( daemon| API|\.sock)|Cannot connect to Podman/,
      /could not select device driver|error gathering device information|unresolvable CDI devices/,
      /unknown or invalid runtime name|container name \S{1,200} is already in use/,
      /Is the docker daemon running|No user namespaces? available|user namespaces are (not enabled|disabled)/,
      /requires user namespace/,
      /failed to (find|attach) loop device/,
      /\b(docker|podman|apptainer|singularity|enroot): (command )?not found/,
    ),
  ),
  // The runtime passes on the error of a download, a hook or the command, which a root signature may know.
  vague('container-runtime', /error: pyxis: /, not(PYXIS_WRAPPER)),
  vague(
    'container-runtime',
    anyOf(
      /\benroot-(nsenter|mount|switchroot|unshare|aufs2ovlfs|mksquashovlfs): /,
      /SPANK plugin "pyxis"|launch failed: Plugin initialization failed|Failed to invoke spank plugin stack/,
      /\[ERROR\] (Could not process JSON input|Command not found|Unsupported architecture)|enroot\/hooks\.d\/\S{1,80} exited/,
      /failed to (register layer|create container)|setting up CDI devices/,
      /nvidia-container-(runtime|toolkit|hook)\S{0,20}: |fuse-overlayfs: /,
      /\b(newuidmap|squashfuse(_ll)?|slirp4netns|conmon)\b.{0,80}(fail|error|exited|not found)|^(docker|podman): /,
      /Error: (creating container|configure storage|mounting|statfs|copying system image|initializing source|short-name)/,
      /is not supported over (overlayfs|nfs)|no subuid ranges|XDG_RUNTIME_DIR.{0,60}not (owned|writable)/,
      /FATAL: .{0,40}(While (making|performing|pulling|extracting)|Unable to handle|image format not recognized)/,
      /\[ERROR\] (File already exists|Could not acquire rootfs lock|Failed to mount)|spank_pyxis\.so/,
      /couldn't find libnvidia-ml\.so|Found no NVIDIA driver|libcuda\.so\.1: cannot open/,
      /nvidia-container-cli: |Failed to initialize NVML: Unknown Error|cudaGetDeviceCount.{0,200}named symbol not found/,
      /\benroot-[a-z0-9]{1,20}: |\[ERROR\].{0,60}\benroot\b|mkdir: cannot create directory .{0,60}\/enroot/,
      /\bspank: .{0,200}(fail|dlopen)/,
      /Failed to (set|setup) (mount propagation|effective UID|session directory)|fuse: (device not found|failed to open)/,
      /Unable to open \/dev\/kfd|libnvidia-ml\.so\.1: cannot open|NVML Shared Library Not Found|NVIDIA Driver was not detected/,
      /(Run|See) .(apptainer|singularity|docker|podman)( \w{1,10})? --help/,
      /cannot re-exec process|exec user process caused/,
      /Error: .{0,80}(\/run\/user\/\d|containers\/storage|libpod|rootless|cgroup)|^ERRO\[\d{4}\] /,
      /Error response from daemon|OCI runtime|\b(crun|runc): |container creation failed|could not open image/,
    ),
  ),
  // Apptainer pads its level to a fixed width.
  vague('container-runtime', /^FATAL: {3}\S/, /container|image|mount|sandbox|overlay|fakeroot|build|cache/i),
];
