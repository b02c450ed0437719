import type { ClientName, Serve } from '../../project/configs/own-engine.schema.ts';

const URL = '"http://127.0.0.1:$PORT"';

/**
 * Each client's command line. Lengths are exact. The seed differs by concurrency, since one server measures them all and
 * would otherwise have an earlier point's prompts in its prefix cache.
 */
const COMMANDS: Record<ClientName, string[]> = {
  vllm: [
    `vllm bench serve --backend openai --base-url ${URL} --model "$MODEL"`,
    '--dataset-name random --random-input-len "$ISL" --random-output-len "$OSL" --random-range-ratio 0 --ignore-eos',
    '--max-concurrency "$CONC" --num-prompts "$NUM_PROMPTS" --num-warmups "$NUM_WARMUPS" --seed "$CONC"',
    '--percentile-metrics ttft,tpot,itl,e2el --disable-tqdm --save-result --result-filename "$RESULT_FILE"',
  ],
  // Its dataset `random` downloads ShareGPT, and only `--output-details` shows the requests that failed.
  sglang: [
    `python3 -m sglang.bench_serving --backend sglang --base-url ${URL} --model "$MODEL"`,
    '--dataset-name random-ids --tokenize-prompt --random-input-len "$ISL" --random-output-len "$OSL" --random-range-ratio 1',
    '--max-concurrency "$CONC" --num-prompts "$NUM_PROMPTS" --warmup-requests "$NUM_WARMUPS" --seed "$CONC"',
    '--disable-tqdm --output-details --output-file "$RESULT_FILE"',
  ],
  aiperf: [
    `aiperf profile --endpoint-type completions --streaming --url ${URL} --model "$MODEL"`,
    '--isl "$ISL" --osl "$OSL" --extra-inputs ignore_eos:true',
    '--concurrency "$CONC" --request-count "$NUM_PROMPTS" --warmup-request-count "$NUM_WARMUPS" --random-seed "$CONC"',
    '--ui none --artifact-dir "aiperf_$CONC"',
    '&& printf "%s\\n" "$(<"aiperf_$CONC/profile_export_aiperf.json")" >"$RESULT_FILE"',
  ],
  // Its options are lists with commas, so they get neither the model, which it asks the server for, nor our folder.
  guidellm: [
    'guidellm run --backend "kind=openai_http,target=http://127.0.0.1:$PORT,request_format=/v1/completions"',
    '--data "kind=synthetic_text,prompt_tokens=$ISL,output_tokens=$OSL" --seed "kind=static,value=$CONC"',
    '--profile "kind=concurrent,streams=$CONC,warmup=0.15"',
    '--constraint "kind=max_requests,count=$((NUM_PROMPTS + NUM_WARMUPS))"',
    '--disable-console-interactive --output "kind=json,path=${RESULT_FILE#"$PWD"/}"',
  ],
};

export const clientCommand = ({ client }: Serve): string =>
  typeof client === 'string' ? COMMANDS[client].join(' ') : client.command;
