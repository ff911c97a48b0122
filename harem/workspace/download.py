"""The golden collections, fetched from public copies and checked by their checksums."""

from pathlib import Path
from typing import NamedTuple

from harem.base.errors import InputError
from harem.base.files import checksum

_A = "https://raw.githubusercontent.com/davidsbatista/NER-datasets/db7ff3ca4ba1df39907f8bdc036a556fed5ecde7/Portuguese/HAREM"
_B = "https://raw.githubusercontent.com/eduardogc8/crf-harem/2f8a51cf8d3d611ff1d7a26ffe2162669f3ae3c3/data/harem/coleccoes"


class Download(NamedTuple):
    saved_as: str
    folder: str
    file: str
    sha256: str


COLLECTIONS = (
    Download(
        "harem1.txt", _A, "ColeccaoDouradaHAREM.txt", "c0ecee552b6701c340f7fe32ef31e12b36cd8cff4c26ffed17f5da1f3e32982f"
    ),
    Download(
        "harem1-xml.xml",
        _B,
        "CDPrimeiroHAREMprimeiroevento.xml",
        "e4367c8d53b3cccb5a8289632469eabfcea25bae3550550394c36906dd6c81ea",
    ),
    Download(
        "mini-harem.xml",
        _B,
        "CDPrimeiroHAREMMiniHAREM.xml",
        "7d787d8e2b0fd0250cda7ba472bbee4d4ee969fdd175747ee58c0ea625848e5b",
    ),
    Download(
        "harem2.xml",
        _A,
        "CDSegundoHAREMReRelEM.xml",
        "2311eed0bf600cb3c77b408921f7e67ba0f375b0f2038e0af0f8d11df6324ff6",
    ),
    Download(
        "harem2-time.xml",
        _A,
        "CDSegundoHAREM_TEMPO.xml",
        "9006d20e235659f1ef3e3c7bfd418cfc481f90b038f15dd24d3fda2eb19d20ec",
    ),
    Download(
        "harem2-meta.xml",
        _B,
        "colSegundoHAREM-meta.xml",
        "f4b4b01ee31785f8f152d5a3daae1e62140917f180c6f1cc2f970061d1f46a49",
    ),
)


def fetch(folder: Path, mirror: str | None = None, wanted: tuple[Download, ...] = COLLECTIONS) -> list[Path]:
    """Fetch what the folder lacks. A file of the user's own is never replaced."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    faults = []
    for each in wanted:
        path, url = folder / each.saved_as, f"{(mirror or each.folder).rstrip('/')}/{each.file}"
        if path.exists():
            if checksum(path.read_bytes()) != each.sha256:
                faults.append(f"{path} is not the published file, and was left as it is; move it away to fetch {url}")
            continue
        try:
            pooch.retrieve(url, f"sha256:{each.sha256}", path.name, folder, downloader=pooch.HTTPDownloader(timeout=20))
        except (OSError, ValueError) as error:
            cause = "the copy has the wrong checksum" if "hash" in str(error) else "it cannot be reached"
            faults.append(f"save {url}\n    as {path} ({cause})")
    if faults:
        raise InputError("some collections are not in place; to add them by hand:\n  " + "\n  ".join(faults))
    return [folder / each.saved_as for each in wanted]
