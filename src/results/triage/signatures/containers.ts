import { anyOf, root, vague } from './signature.ts';

export const CONTAINER_SIGNATURES = [
  root(
    'container-runtime',
    anyOf(
      /the image is built for another architecture|exec format error|could not run on the host's/,
      /no matching manifest for|no image found in (manifest list|image index) for architecture/,
      /failed to create (user|mount) namespace|cannot (clone|set up namespace)|insufficient UIDs or GIDs/,
      /(Cannot|while trying to) connect to the Docker (daemon|API)|Cannot connect to Podman/,
      /could not select device driver|error gathering device information|unresolvable CDI devices/,
      /unknown or invalid runtime name|container name \S{1,200} is already in use/,
      /\b(docker|podman|apptainer|singularity|enroot): (command )?not found/,
    ),
  ),
  // The runtime passes on the error of a download, a hook or the command, which a root signature may know.
  vague(
    'container-runtime',
    anyOf(
      /pyxis: {1,8}\[ERROR\]|\benroot-(nsenter|mount|switchroot|unshare|aufs2ovlfs|mksquashovlfs): /,
      /pyxis: (--container-|couldn't (start|execute|join|chdir|mkdir)|failed to (import|create)|container start)/,
      /\[ERROR\] (File already exists|Could not acquire rootfs lock|Failed to mount)|spank_pyxis\.so/,
      /nvidia-container-cli: |Failed to initialize NVML: Unknown Error/,
      /Error response from daemon|OCI runtime|\b(crun|runc): |container creation failed|could not open image/,
    ),
  ),
];
