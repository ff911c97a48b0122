"""Keeping the secrets of URLs out of whatever is stored, printed or sent."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

HIDDEN = "***"
_URL = re.compile(r"(?P<scheme>:(?://|\\/\\/))(?P<rest>\S+?)(?P<end>['\"`>)\],.:]*(?!\S))")
_BARE_LOGIN = re.compile(r"(?<![\w.%+-])[\w.%+-]+:(?!//|\\/)\S+@(?=[\w\[])")
_BARE_QUERY = re.compile(r"(?<=\S[?&])([\w.-]+=)[^\s&'\"]+")
_HOST = re.compile(r"(\[[^\]]*\]|[^:]*)(:\d*)?")
_TOKEN = re.compile(r"(?<=/)(?=[\w-]*\d)(?=[\w-]*[a-zA-Z])[\w-]{24,}(?=/|$)")
_DELIMITERS = re.compile(r"[/\\@:?#&=;\s'\"]+")
_SHORTEST_PIECE, _SHORTEST_TOKEN = 3, 8


def _parted(address: str) -> tuple[str, list[str]]:
    """What may be shown of all that follows a URL's scheme, and the secrets.

    No URL parser will do: a password with a raw `/`, `@` or `?` is just what makes a command fail and quote it.
    """
    login, at, place = address.rpartition("@")
    place, mark, query = [*re.split(r"([?#;])", place, maxsplit=1), "", ""][:3]
    user, colon, password = login.partition(":")
    secrets = [password, *(each.partition("=")[2] or each for each in re.split("[&;#]", query)), *_TOKEN.findall(place)]
    if len(user) >= _SHORTEST_TOKEN or (not colon and user != "git"):  # a token often stands in for the user
        secrets.append(user)
    if re.search("[?#;]", login):  # the @ may be part of the query
        return HIDDEN, [*secrets, login, place]
    if not _HOST.fullmatch(host := place.partition("/")[0]):  # a login that was cut short, or a host as scp has it
        return HIDDEN, secrets if at else [*secrets, host.partition(":")[2]]
    return (at and HIDDEN + at) + _TOKEN.sub(HIDDEN, place) + (mark and mark + HIDDEN), secrets


def without_secrets(text: str) -> str:
    """With the login, the query and any token hidden in each URL.

    >>> without_secrets("cannot reach 'https://ana:a/b@example.org/x.git?token=c': 403")
    "cannot reach 'https://***@example.org/x.git?***': 403"
    """
    text = _URL.sub(lambda url: url["scheme"] + _parted(url["rest"])[0] + url["end"], text)
    return _BARE_QUERY.sub(rf"\1{HIDDEN}", _BARE_LOGIN.sub(f"{HIDDEN}@", text))


class Secrets:
    """Those of the URLs that we know. Git also quotes them in pieces, as when it takes half a password for a host."""

    def __init__(self, commands: Iterable[str] = ()) -> None:
        self._pieces: set[str] = set()
        for command in commands:
            for url in _URL.finditer(command):
                self.learn(url["scheme"] + url["rest"])

    def learn(self, url: str) -> None:
        if url.startswith(("/", "file://")) and "?" not in url:
            return
        _, scheme, address = url.partition("://")
        if not scheme and not re.search(r":.*@|\?", url):  # a path, or git@host:path
            return
        for secret in _parted(address or url)[1]:
            for spelling in secret, unquote(secret), quote(secret, safe=""), quote(secret):
                self._pieces |= {spelling, *_DELIMITERS.split(spelling)}

    def hidden_in(self, text: str) -> str:
        pieces = sorted((each for each in self._pieces if len(each) >= _SHORTEST_PIECE), key=len, reverse=True)
        for piece in pieces:
            # A short piece may also be part of an innocent word. Hosts are quoted in lower case.
            pattern = re.escape(piece) if len(piece) >= _SHORTEST_TOKEN else rf"(?<!\w){re.escape(piece)}(?!\w)"
            text = re.sub(pattern, HIDDEN, text, flags=re.IGNORECASE)
        return without_secrets(text)
