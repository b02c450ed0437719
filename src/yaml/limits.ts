/** Limits on one YAML file. Each is several times what InferenceX's files need. */
export const YAML_LIMITS = {
  bytes: 8 * 1024 * 1024,
  depth: 64,
  /** Values that aliases may add to those written out. */
  aliasedValues: 200_000,
  /** The variants of a recipe bundle. */
  variants: 1000,
  /** The values of a bundle's zipped blocks, each counted once for every variant of its block. */
  zippedValues: 200_000,
};
