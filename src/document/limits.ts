/** Limits on one YAML file. Each is at least twenty times what InferenceX's files need. */
export const YAML_LIMITS = {
  bytes: 8 * 1024 * 1024,
  depth: 200,
  /** Values that aliases may add to those written out. */
  aliasedValues: 200_000,
};
