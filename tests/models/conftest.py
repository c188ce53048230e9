import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from models import tiny

from airjudge.cli.main import main
from airjudge.engine.native import quantize
from airjudge.models.convert import convert

COMMIT = "c0" * 20


@pytest.fixture
def models():
    """Runs `airjudge models ...`, and checks its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["models", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def store(private_home):
    return private_home / "models"


@pytest.fixture
def t5_folder(tmp_path):
    return tiny.write_t5(tmp_path / "t5")


@pytest.fixture
def llama_folder(tmp_path):
    return tiny.write_llama(tmp_path / "llama")


@pytest.fixture
def gguf_file(llama_folder, tmp_path):
    convert("tiny", {path.name: path for path in llama_folder.iterdir()}, tmp_path / "f32.gguf")
    quantize(tmp_path / "f32.gguf", tmp_path / "tiny.gguf", "Q8_0")
    return tmp_path / "tiny.gguf"


@pytest.fixture
def list_in_catalogue(private_home):
    """Writes a site catalogue with one entry, which pins these files."""

    def write(name, paths, *, folder=private_home, **changes):
        fields = {
            "repository": "site/judge",
            "commit": COMMIT,
            "licence": "Apache-2.0",
            "style": "chat",
            "quantization": "Q8_0",
        }
        lines = ["version = 1", f'[models."{name}"]', "calibration.support.slope = 2"]
        lines += [f"{key} = {json.dumps(value)}" for key, value in (fields | changes).items()]
        for path in paths:
            digest, size = hashlib.sha256(path.read_bytes()).hexdigest(), path.stat().st_size
            lines.append(f'files."{path.name}" = {{ sha256 = "{digest}", size = {size} }}')
        (folder / "models.toml").write_text("\n".join(lines))

    return write


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {}
        self.requests = []
        """The file's name, and the request's headers."""
        self.honours_ranges = True
        self.drop_next = False

    def publish(self, *paths):
        self.files |= {path.name: path.read_bytes() for path in paths}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        name = self.path.removeprefix(f"/site/judge/resolve/{COMMIT}/")
        hub.requests.append((name, self.headers))
        if name not in hub.files:
            self.send_error(404)
            return
        body = hub.files[name]
        wanted = self.headers.get("Range") if hub.honours_ranges else None
        start = int(wanted.removeprefix("bytes=").rstrip("-")) if wanted else 0
        self.send_response(206 if wanted else 200)
        if wanted:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        drop, hub.drop_next = hub.drop_next, False
        self.wfile.write(body[start : len(body) // 2 if drop else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch):
    """A hub on loopback, which is sent no real token."""
    with Hub() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_TOKEN", "test")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
        thread.join()
