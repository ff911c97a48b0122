"""Sending the report by e-mail."""

import os
import re
import smtplib
import ssl
from email import policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from harem.base import tables
from harem.base.errors import InputError
from harem.base.shell import PASSWORD
from harem.base.wording import plain
from harem.history.secrets import Secrets
from harem.watch.config import Config, Mail
from harem.watch.reports import as_page, as_text
from harem.watch.status import Standing, moves, moves_table, overall, passed

_PORTS = {"starttls": 587, "tls": 465, "none": 25}


def _ascii_domain(address: str) -> str:
    return re.sub(r"(?<=@)[^@\s<>]+(?=>?\s*$)", lambda domain: domain[0].encode("idna").decode(), address)


def _message(found: list[Standing], mail: Mail) -> EmailMessage:
    """In seven bits, which every server and relay carries unchanged."""
    message, sender = EmailMessage(policy.SMTP.clone(cte_type="7bit")), _ascii_domain(mail.sender)
    named = [each.last for each in found if not passed(each.last)] or [each.last for each in found]
    subject = f"[harem] {overall(found)}: {', '.join(each.target for each in named)} at {named[0].name}"
    message["Subject"], message["From"] = plain(subject)[:200], sender
    message["To"] = ", ".join(map(_ascii_domain, mail.to))
    message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=sender.rpartition("@")[2].strip("> "))
    moved = [
        moves_table(series)._replace(title=f"Where {each.last.target} moved")
        for each in found
        for series in each.series()[:1]
        if moves(series)
    ]
    message.set_content(
        "\n\n".join([as_text(found, 50), *map(tables.as_text, moved), "The attached page has the curves."])
    )
    message.add_attachment(as_page(found), "html", filename="watch.html")
    return message


def send(found: list[Standing], config: Config) -> None:
    mail = config.mail
    assert mail is not None
    password = os.environ.get(PASSWORD, "")
    if mail.user and not password:
        raise InputError(f"the mail was not sent: {PASSWORD} is not set")
    try:
        message = _message(found, mail)
        context = ssl.create_default_context(cafile=config.path(mail.ca_file) if mail.ca_file else None)
        address = mail.host, mail.port or _PORTS[mail.security]
        server = (
            smtplib.SMTP_SSL(*address, timeout=60, context=context)
            if mail.security == "tls"
            else smtplib.SMTP(*address, timeout=60)
        )
        with server:
            if mail.security == "starttls":
                server.starttls(context=context)
            if mail.user:
                server.login(mail.user, password)
            if refused := server.send_message(message):
                raise InputError(f"the mail was refused for {', '.join(refused)}")
    except UnicodeError:  # its message would quote the password
        raise InputError(
            "the mail was not sent: the host, user, password or an address has a character that SMTP cannot carry"
        ) from None
    except OSError as error:
        cause = str(error).replace(password, "***") if password else str(error)
        (secrets := Secrets()).learn(mail.host)
        raise InputError(secrets.hidden_in(f"the mail was not sent through {mail.host}: {cause}")) from None
