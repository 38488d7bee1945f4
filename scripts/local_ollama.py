"""A real Ollama server with a very small model, for tests. `python -m scripts.local_ollama` sets both up in `.tools/`.

The model, SmolLM2-135M-Instruct (Hugging Face, Apache 2.0), answers in a second on a CPU and is mostly wrong.
It tests the plumbing, not the quality.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

MODEL = "smol"
TOOLS = Path(__file__).resolve().parents[1] / ".tools"
PREFIX = TOOLS / "ollama"
MODELS = TOOLS / "ollama-models"
WEIGHTS = "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/"
FILES = (
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
)


def find_ollama() -> str | None:
    """The program in `.tools/`, else on the path."""
    return shutil.which("ollama", path=PREFIX / "bin") or shutil.which("ollama")


def is_ready() -> bool:
    """Whether the program is installed and the model created."""
    return find_ollama() is not None and any(MODELS.glob(f"manifests/*/*/{MODEL}/latest"))


@contextmanager
def serve() -> Iterator[str]:
    """Run a server of our own on a free loopback port, and yield its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{probe.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as home, (Path(home) / "log").open("w+") as log:
        # Pruning at start would delete the half-written files of another server on the same folder.
        settings = {"OLLAMA_HOST": url, "OLLAMA_MODELS": str(MODELS), "OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1"}
        command = [str(find_ollama()), "serve"]
        server = subprocess.Popen(command, env=os.environ | settings | {"HOME": home}, stdout=log, stderr=log)
        try:
            if not _comes_up(server, url):
                raise RuntimeError(f"Ollama did not start:\n{Path(log.name).read_text()[-2000:]}")
            yield url
        finally:
            server.terminate()
            try:
                server.wait(30)
            except subprocess.TimeoutExpired:
                server.kill()


def _comes_up(server: subprocess.Popen[bytes], url: str) -> bool:
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return httpx.get(f"{url}/api/tags", timeout=60, trust_env=False).is_success
        except httpx.TransportError:
            time.sleep(0.2)
    return False


def _install() -> None:
    installer = shutil.which("micromamba")
    if installer is None:
        sys.exit("Ollama is not installed. Install it (https://ollama.com/download) or micromamba, and run this again.")
    package = ["--override-channels", "-c", "conda-forge", "ollama=*=cpu*"]
    subprocess.run([installer, "create", "-q", "-y", "-p", str(PREFIX), *package], check=True)


def _create_model() -> None:
    with tempfile.TemporaryDirectory(dir=TOOLS) as scratch, serve() as url:
        folder = Path(scratch)
        (folder / "weights").mkdir()
        for name in FILES:
            target = folder / "weights" / name
            subprocess.run(["curl", "-fsSL", "--retry", "4", "-o", target, WEIGHTS + name], check=True)
        # Threads that spin while they wait for each other make a busy machine many times slower than one does.
        (folder / "Modelfile").write_text("FROM ./weights\nPARAMETER num_thread 1\n")
        command = [str(find_ollama()), "create", MODEL, "-f", "Modelfile"]
        made = subprocess.run(command, cwd=folder, env=os.environ | {"OLLAMA_HOST": url}, capture_output=True)
        if made.returncode:
            sys.exit(f"Ollama could not create the model:\n{made.stderr.decode(errors='replace')[-2000:]}")


def main() -> None:
    """Install whatever is missing."""
    MODELS.mkdir(parents=True, exist_ok=True)
    try:
        if find_ollama() is None:
            _install()
        if not is_ready():
            _create_model()
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        sys.exit(f"Ollama's test model is not set up: {error}")
    print(f"Ollama is {find_ollama()}; the model {MODEL} is in {MODELS}")


if __name__ == "__main__":
    main()
