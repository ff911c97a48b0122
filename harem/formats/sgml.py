"""First HAREM's SGML."""

import re

from harem.collection import Collection
from harem.errors import InputError
from harem.formats.markup import Dialect, scan
from harem.formats.request import Request
from harem.header import Source


def read(text: str, request: Request) -> Collection:
    dialect = Dialect(text=frozenset({"TEXTO"} if re.search(r"<TEXTO\s*>", text, re.I) else ()))
    documents, anomalies = scan(text, request.name, dialect, request.recover)
    for document in documents:
        if not document.id and not request.recover:
            raise InputError("this DOC has no DOCID", line=document.line)
    return Collection.of(documents, Source(request.name, contest="harem1"), anomalies)
