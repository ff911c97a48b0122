"""The result of an evaluation, as Python callers get it: its scores, which can be saved and shown."""

import msgspec

from harem.base.errors import InputError
from harem.scoring.scores import VERSION, Scores
from harem.scoring.summary import as_html, as_text


class Result(Scores, kw_only=True):
    def json(self) -> bytes:
        """Indented for people, but with one line for each document and each anomaly."""
        encode, parts = msgspec.json.encode, []
        for name, value in msgspec.structs.asdict(self).items():
            if name in ("fields", "asked") and not value:
                continue
            if name == "documents":
                lines = [encode(key) + b": " + encode(row) for key, row in value.items()]
                text = b"{\n  " + b",\n  ".join(lines) + b"\n}"
            elif name == "anomalies" and value:
                text = b"[\n  " + b",\n  ".join(map(encode, value)) + b"\n]"
            else:
                text = msgspec.json.format(encode(value))
            parts.append(b'\n  "%s": %s' % (name.encode(), text.replace(b"\n", b"\n  ")))
        return b"{" + b",".join(parts) + b"\n}\n"

    @classmethod
    def from_json(cls, data: bytes, path: object) -> "Result":
        try:
            result = msgspec.json.decode(data, type=cls)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            raise InputError(f"not a whole scores file: {error}", path) from None
        if result.version > VERSION:
            raise InputError(f"these scores have version {result.version}, and need a newer harem", path)
        return result

    def __str__(self) -> str:
        return as_text(self)

    def __repr__(self) -> str:
        return f"<Result of {self.run}: {self.lead} F {self.measures[self.lead].f}>"

    def _repr_html_(self) -> str:
        return as_html(self)
