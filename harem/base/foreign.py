"""Telling a file that is no text, or none of ours, by how it opens."""

import re

_OPENINGS = {
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "an RTF document",
    rb"\xd0\xcf\x11\xe0": "an old Word or Excel file, or one with a password; save it as .xlsx or CSV",
    rb"PAR1.*PAR1$": "a Parquet file, which this command does not read",
    rb"PAR1[\0-\x1f]": "a Parquet file that is cut short",
    rb"ARROW1|\xff\xff\xff\xff": "an Arrow file; save the dataset with to_parquet",
    rb"SQLite format 3\0": "an SQLite database; export its annotations",
    rb"\x80[\2-\5][\x95\](}c]": "a Python pickle; save its content as JSON",
    rb"\x93NUMPY": "a numpy array; for tags in arrays, use harem.score_tags",
    rb"\x89HDF": "an HDF5 file",
    rb'.{4}\0{4}\{"': "a model's weights",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "an image",
    rb"RIFF.{4}(?:WAVE|WEBP|AVI )|ID3[\2-\4]|.{4}ftyp": "a picture, a sound or a video",
    rb"BZh\d1AY": "a bzip2 archive; unpack it",
    rb"\xfd7zXZ": "an xz archive; unpack it",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive; unpack it",
    rb"7z\xbc\xaf|Rar!\x1a": "an archive; unpack it",
    rb".{257}ustar[\0 ]": "a tar archive; unpack it",
    rb"\x7fELF|\xcf\xfa\xed\xfe|MZ\x90\0": "a program",
    rb"version https://git-lfs": "a Git LFS pointer, and not the file itself; run git lfs pull",
    rb"<\?xml[^>]*>\s*<xmi:XMI": "UIMA's XMI; export it as WebAnno TSV 3",
}
_MEMBERS = {
    b"xl/workbook": "a workbook, which this command does not read; save it as CSV",
    b"word/document": "a Word document",
    b"docProps/": "an Office file that harem does not read, or one that is cut short",
    b"opendocument": "an OpenDocument file",
    b"data.pkl": "a PyTorch file",
    b".npy": "an archive of numpy arrays; for tags in arrays, use harem.score_tags",
}
"""What a zip archive is, by the names in it."""
_ENOUGH = 300
ZIP = b"PK\3\4"


def foreign_kind(data: bytes) -> str:
    """What it is, and perhaps what to do; nothing if it may be a text.

    >>> foreign_kind(b"%PDF-1.7"), foreign_kind(b"PAR1 O")
    ('a PDF', '')
    """
    if data.startswith(ZIP):
        return next((kind for name, kind in _MEMBERS.items() if name in data), "a zip archive; unpack it")
    ends = data if len(data) <= _ENOUGH else data[:_ENOUGH] + data[-4:]
    found = re.match(b"|".join(b"(%s)" % opening for opening in _OPENINGS), ends, re.S)
    return list(_OPENINGS.values())[(found.lastindex or 0) - 1] if found else ""


def is_binary(data: bytes) -> bool:
    r"""It has control codes and NULs. So has UTF-16, but its NULs are on one side of each pair of bytes.

    >>> is_binary(b"\x88\xa4text\0\0\1\2\3"), is_binary("Rui saiu".encode("utf-16-le"))
    (True, False)
    """
    opening = data[:2000]
    return len(re.findall(rb"[\1-\10\16-\31]", opening)) > 2 and 0 in opening[::2] and 0 in opening[1::2]
