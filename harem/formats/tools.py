"""The binary dialects, and those of JSON that a tool or a service writes. Only such a file loads them."""

from harem.formats.answers.dialect import ANSWERS
from harem.formats.dialect import Dialect
from harem.formats.json.argilla import ARGILLA
from harem.formats.json.azure import AZURE
from harem.formats.json.cluener import CLUENER
from harem.formats.json.comprehend import COMPREHEND
from harem.formats.json.doccano import DOCCANO
from harem.formats.json.flair import FLAIR
from harem.formats.json.google import GOOGLE
from harem.formats.json.label_studio import LABEL_STUDIO
from harem.formats.json.langextract import LANGEXTRACT
from harem.formats.json.prodigy import PRODIGY
from harem.formats.json.spacy import SPACY
from harem.formats.json.spacy_docbin import DOCBIN
from harem.formats.json.spacy_v2 import SPACY_V2
from harem.formats.json.spert import SPERT
from harem.formats.json.stanza import STANZA
from harem.formats.standoff.bioc_json import BIOC_JSON
from harem.formats.tables.parquet import PARQUET
from harem.formats.tables.token_records import TOKEN_RECORDS
from harem.formats.tables.workbook import WORKBOOK

TOOLS: list[Dialect] = [
    PARQUET,
    WORKBOOK,
    DOCBIN,
    SPACY_V2,
    BIOC_JSON,
    STANZA,
    ARGILLA,
    COMPREHEND,
    AZURE,
    GOOGLE,
    LANGEXTRACT,
    ANSWERS,  # after the services, whose records may have a `response` too
    LABEL_STUDIO,
    FLAIR,
    CLUENER,
    SPERT,
    PRODIGY,
    DOCCANO,
    SPACY,
    TOKEN_RECORDS,
]
"""A file is in the first that recognises it."""
