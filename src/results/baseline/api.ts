/** The public API of published results. An outage or a refusal is a `ServiceError`. */
export interface BenchmarkApi {
  /** The JSON of a model's rows: those published on `date`, or without one the newest. */
  benchmarks(address: string, model: string, date?: string): Promise<Uint8Array>;
}
