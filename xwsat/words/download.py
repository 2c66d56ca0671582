"""Fetches a named list into the user's data folder."""

import urllib.request
from http.client import HTTPException
from pathlib import Path

from xwsat import __version__, files
from xwsat.errors import InputError, cannot_write
from xwsat.formats.word_list.source import MAX_BYTES, Source
from xwsat.puzzle.language import PLAIN
from xwsat.watch import Watch
from xwsat.words.merge import parse
from xwsat.words.sources import DOWNLOADS, kept_path

STALL_SECONDS = 30.0


def download(name: str, url: str | None, watch: Watch) -> tuple[Path, int]:
    """The list's path, and its number of words. An older copy stays until the new one has been read whole."""
    url = url or DOWNLOADS[name]
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(f"{url}: not an http or https address")
    try:
        data = _fetch(url, watch)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot download {url}: {getattr(error, 'reason', None) or error}") from None
    # A proxy or a hotspot may answer in the server's place, and some lines of its page would read as words.
    if data.lstrip().startswith(b"<"):
        raise InputError(f"{url}: a web page, not a word list")
    size = len(parse([Source(url, data, "utf-8")], PLAIN).words)
    if not size:
        raise InputError(f"{url}: holds no words")
    path = kept_path(name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(path, error) from None
    files.write_bytes(path, data)
    return path, size


def _fetch(url: str, watch: Watch) -> bytes:
    request = urllib.request.Request(url, headers={"User-Agent": f"xwsat/{__version__}"})
    data = bytearray()
    with urllib.request.urlopen(request, timeout=STALL_SECONDS) as response:
        total = int(response.headers.get("Content-Length", 0))
        while max(total, len(data)) <= MAX_BYTES and (chunk := response.read1(1 << 16)):
            data += chunk
            watch.report(f"downloaded {len(data) / 1e6:.1f} MB", len(data) / total if total > 0 else None)
    if max(total, len(data)) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES:,} bytes")
    if len(data) < total:  # read1() takes a dropped connection for the end
        raise ValueError(f"the connection closed after {len(data):,} of {total:,} bytes")
    return bytes(data)
