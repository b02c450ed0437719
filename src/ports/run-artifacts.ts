/** The artifacts of the workflow run that this step is part of. They are found by name, and cost no API call. */
export interface RunArtifacts {
  /** Replaces an artifact of the same name. `files` are relative to `folder`. */
  upload(name: string, folder: string, files: string[]): Promise<void>;
  /** Unpacks an artifact into a folder. False when the run has none of that name. */
  download(name: string, folder: string): Promise<boolean>;
}
