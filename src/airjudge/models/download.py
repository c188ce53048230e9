"""Fetches an entry's files from the hub. The only module that uses the network."""

import logging
import os
from pathlib import Path

from airjudge.errors import SetupError
from airjudge.models.digests import sha256_of
from airjudge.models.entry import Entry


def download(entry: Entry, name: str, target: Path) -> None:
    """Make `target` the entry's file `name`, going on from whatever part of it is there."""
    pin = entry.files[name]
    resumed = target.exists()
    if not resumed or target.stat().st_size < pin.size:
        _fetch(entry, name, target)
    if (digest := sha256_of(target)) == pin.sha256:
        return
    target.unlink()
    if not resumed:
        raise SetupError(
            f"{name} from {entry.repository} is not the file that the catalogue pins: its SHA-256 "
            f"is {digest}, not {pin.sha256}. It was deleted, and nothing was installed."
        )
    download(entry, name, target)  # the fault may have been in the part that was kept


def _fetch(entry: Entry, name: str, target: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, hf_hub_url
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    constants.HF_HUB_DISABLE_TELEMETRY = True  # in case the caller imported it before us
    logging.getLogger("huggingface_hub.file_download").setLevel(logging.ERROR)  # each retry warns
    # Read at each call: the library reads it only once, when it is imported.
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    with target.open("ab") as file:
        try:
            # hf_hub_download wraps this function, but throws away a file that it did not finish.
            http_get(
                hf_hub_url(entry.repository, name, revision=entry.commit, endpoint=endpoint),
                file,
                resume_size=file.tell(),
                headers=build_hf_headers(),
                displayed_filename=name,
            )
        # The hub's HTTP library, and so the class of its errors, differs between its versions.
        except Exception as error:
            if type(error) is OSError and error.errno:
                raise  # the disk, not the network
            raise SetupError(
                f"Cannot download {name} of {entry.repository}: {_cause(error)}. Run the command "
                "again to resume. A machine with no network takes a bundle: see "
                "`airjudge models import --help`."
            ) from error


def _cause(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status is None:
        return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    hint = " (a private or gated repository needs HF_TOKEN)" if status in (401, 403) else ""
    return f"the hub answered HTTP {status}{hint}"
