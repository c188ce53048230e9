"""The CPU against the GPU: equal probabilities, and throughput. It downloads nothing.

python benchmarks/gpu.py [--gpu-layers -1]

It builds a T5 and a Llama model with random weights. With `--gpu-layers 0` both sides run on the
CPU, which tests this script on a machine with no GPU.
"""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gguf
import numpy as np

from airjudge.engine.decoder import Decoder
from airjudge.engine.encoder import EncoderDecoder, lanes
from airjudge.engine.native import Model, quantize
from airjudge.engine.settings import Settings

WIDTH, HEADS, LAYERS, VOCABULARY = 768, 12, 6, 259
PROMPTS, LENGTH, ENDING = 32, 200, 30
TOLERANCE = 0.05
SQUARE, ROW = (WIDTH, WIDTH), (WIDTH,)


def shapes(architecture: str) -> dict[str, tuple[int, ...]]:
    def attention(name: str, output: str) -> dict[str, tuple[int, ...]]:
        return {f"{name}_{part}": SQUARE for part in ("q", "k", "v", output)} | {
            f"{name}_norm": ROW
        }

    feed = {"ffn_gate": SQUARE, "ffn_up": SQUARE, "ffn_down": SQUARE, "ffn_norm": ROW}
    stacks = {"": feed | attention("attn", "output")}
    if architecture == "t5":
        block = feed | attention("attn", "o") | {"attn_rel_b": (32, HEADS)}
        stacks = {"enc.": block, "dec.": block | attention("cross_attn", "o")}
    found: dict[str, tuple[int, ...]] = dict.fromkeys(["token_embd", "output"], (VOCABULARY, WIDTH))
    for stack, block in stacks.items():
        found[f"{stack}output_norm"] = ROW
        found |= {f"{stack}blk.{n}.{name}": s for n in range(LAYERS) for name, s in block.items()}
    return found


def random_model(folder: Path, architecture: str) -> Path:
    writer = gguf.GGUFWriter(folder / "floats.gguf", architecture)
    writer.add_tokenizer_model("llama")
    writer.add_token_list(["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))])
    writer.add_token_types([2, 3, 3] + [gguf.TokenType.BYTE] * 256)
    writer.add_chat_template("{{ messages[0].content }}")
    writer.add_context_length(2048)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_block_count(LAYERS)
    writer.add_head_count(HEADS)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_relative_attn_buckets_count(32)
    writer.add_decoder_start_token_id(0)
    random = np.random.default_rng(0)
    for name, shape in shapes(architecture).items():
        # T5 does not scale its attention, and expects small queries in place of that.
        spread = WIDTH**-0.5 / (8 if architecture == "t5" and name.endswith("_q") else 1)
        values = np.ones(shape) if shape == ROW else random.normal(0, spread, shape)
        writer.add_tensor(f"{name}.weight", values.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    quantize(folder / "floats.gguf", folder / f"{architecture}.gguf", "Q6_K")
    return folder / f"{architecture}.gguf"


def judge(path: Path, gpu_layers: int) -> tuple[str, np.ndarray, float]:
    """The device, each prompt's probability of one token against another, and tokens a second."""
    model = Model(path, Settings(gpu_layers=gpu_layers))
    prompts = np.random.default_rng(1).integers(3, VOCABULARY, (PROMPTS, LENGTH)).tolist()
    t5 = model.header.architecture == "t5"
    engine = EncoderDecoder(model) if t5 else Decoder(model)
    with ThreadPoolExecutor(lanes(model.settings)) as pool:
        for _ in range(2):  # the first round warms the device up
            started = time.perf_counter()
            if isinstance(engine, EncoderDecoder):
                logits = np.array(list(pool.map(engine.first_logits, prompts)))
            else:
                engine.read(prompts[0])
                logits = np.array(list(engine.logits_after([p[:ENDING] for p in prompts])))
            seconds = time.perf_counter() - started
    engine.close()
    tokens = PROMPTS * LENGTH if t5 else LENGTH + PROMPTS * ENDING
    return model.device, 1 / (1 + np.exp(logits[:, 4] - logits[:, 3])), tokens / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu-layers", type=int, default=-1)
    gpu_layers, worst = parser.parse_args().gpu_layers, 0.0
    for architecture in ("t5", "llama"):
        with tempfile.TemporaryDirectory() as folder:
            path = random_model(Path(folder), architecture)
            (_, ours, slow), (device, theirs, fast) = judge(path, 0), judge(path, gpu_layers)
        gap = float(np.abs(ours - theirs).max())
        worst = max(worst, gap)
        print(
            f"{architecture}: CPU {slow:,.0f} tokens/s; {device} {fast:,.0f} tokens/s. "
            f"Probabilities span {np.ptp(ours):.2f} and differ by at most {gap:.4f}."
        )
    if not worst <= TOLERANCE:
        raise SystemExit(f"The devices differ by more than {TOLERANCE}.")


if __name__ == "__main__":
    main()
