"""Label Studio's CSV and TSV exports: a row for each annotation, with a control's regions as JSON in one cell."""

from harem.base.errors import InputError
from harem.formats.dialect import Content, Dialect
from harem.formats.json.documents import Records
from harem.formats.json.keys import keys_for
from harem.formats.json.layers import layers_of
from harem.formats.layers.layer import Layer
from harem.formats.request import Request
from harem.formats.tables.csv_records import opening_rows
from harem.formats.tables.rows import csv_rows, records_of

_OWN_HEADINGS = {"annotation_id", "annotator", "id"}


def _separator(content: Content) -> str:
    if "annotation_id" not in content.text[:2000]:
        return ""
    headed = (each for each in ",\t;" for _, cells in opening_rows(content.text, each) if set(cells) >= _OWN_HEADINGS)
    return next(headed, "")


def _layers(content: Content, request: Request) -> list[Layer]:
    """An annotation with no region has an empty cell. A task that nobody has done has no annotation's ID."""
    rows = list(csv_rows(content.text, _separator(content) or ","))
    tasks = records_of(rows, keys_for(request.settings.json_keys), blank=[])
    done = [task for task in tasks if task.fields.get("annotation_id")]
    if not done:
        raise InputError("no task has an annotation", line=1)
    return layers_of(Records(done, request, len(tasks) - len(done)))


LABEL_STUDIO_CSV = Dialect(
    "label-studio-csv", "Label Studio CSV", lambda content, request: bool(_separator(content)), _layers, family="csv"
)
