"""Writes a 2 MB llama model with random weights to the given file. It needs the `gguf` package."""

import sys

import gguf
import numpy as np

LAYERS, WIDTH, HEADS, HIDDEN, WORDS = 2, 128, 4, 256, 253

special = [("<unk>", gguf.TokenType.UNKNOWN), ("<s>", gguf.TokenType.CONTROL), ("</s>", gguf.TokenType.CONTROL)]
single_bytes = [(f"<0x{value:02X}>", gguf.TokenType.BYTE) for value in range(256)]
words = [(f"\u2581w{number}", gguf.TokenType.NORMAL) for number in range(WORDS)]
vocabulary = special + single_bytes + words

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_context_length(32768)
writer.add_block_count(LAYERS)
writer.add_embedding_length(WIDTH)
writer.add_feed_forward_length(HIDDEN)
writer.add_head_count(HEADS)
writer.add_layer_norm_rms_eps(1e-5)
writer.add_tokenizer_model("llama")
writer.add_token_list([text for text, _ in vocabulary])
writer.add_token_types([kind for _, kind in vocabulary])

generator = np.random.default_rng(0)


def weights(rows, columns):
    return generator.normal(0, 0.05, (rows, columns)).astype(np.float32)


# With zeros in their rows, special and byte tokens are never the likeliest, and the stream stays valid UTF-8.
output = weights(len(vocabulary), WIDTH)
output[:-WORDS] = 0
norm = np.ones(WIDTH, np.float32)
tensors = {"token_embd": weights(len(vocabulary), WIDTH), "output_norm": norm, "output": output}
for layer in range(LAYERS):
    own = {name: weights(WIDTH, WIDTH) for name in ("attn_q", "attn_k", "attn_v", "attn_output")}
    own |= {"ffn_gate": weights(HIDDEN, WIDTH), "ffn_up": weights(HIDDEN, WIDTH), "ffn_down": weights(WIDTH, HIDDEN)}
    own |= {"attn_norm": norm, "ffn_norm": norm}
    tensors |= {f"blk.{layer}.{name}": tensor for name, tensor in own.items()}

for name, tensor in tensors.items():
    writer.add_tensor(f"{name}.weight", tensor)
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
