"""E-mails an evaluation key to whoever accepts the operator's terms."""

import contextlib
import hashlib
import re
import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from urllib.parse import unquote, urlsplit

from whereat.gateway import keys, settings
from whereat.gateway.meters import OverLimit
from whereat.gateway.state import State
from whereat.protocol.errors import WhereatError

_ADDRESS = re.compile(
    r"(?=.{3,254}\Z)([\w.'-]+)(?:\+[\w.-]*)?@([a-z0-9-]+(?:\.[a-z0-9-]+)+)", re.ASCII | re.I
)
_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_MAIL_SECONDS = 20
# Anybody can give somebody else's address.
_LETTERS_A_DAY = 3


def sign_up(state: State, address: str, base_url: str) -> None:
    """One key for a mailbox, which is replaced on request until it is used, since mail gets lost.

    A request that sends nothing succeeds too, so it tells nothing. Only mail that is sent counts for the day.
    """
    configured = settings.configured()
    if not (parts := _ADDRESS.fullmatch(address := address.strip())):
        raise WhereatError("bad_request", "That is not an e-mail address.", "Give one, as name@example.com.")
    namespace = "evaluation-" + hashlib.sha256("@".join(parts.groups()).lower().encode()).hexdigest()[:16]
    with contextlib.ExitStack() as unless_sent:
        state.meters.spend_signup(configured.signups_per_day)
        unless_sent.callback(state.meters.refund_signup)
        earlier = state.keys.all(namespace)
        if any(key.role != "evaluation" or key.revoked_at or state.keys.was_used(key) for key in earlier):
            return
        try:
            state.meters.spend_signup(_LETTERS_A_DAY, namespace)
        except OverLimit:
            return
        unless_sent.callback(state.meters.refund_signup, namespace)
        limits = configured.evaluation_per_minute, configured.evaluation_per_day
        secret = state.keys.create(
            namespace, address, "evaluation", *limits, keys.expiry(configured.evaluation_days)
        )
        if earlier:
            unless_sent.callback(state.keys.discard, secret)
        else:
            unless_sent.callback(state.namespaces.remove, namespace)
        _send(_letter(address, secret, base_url, configured), configured.smtp_url)
        unless_sent.pop_all()
    # Of several requests at once, the latest key stays.
    for replaced in state.keys.all(namespace)[:-1]:
        state.keys.discard(replaced.id)


def _letter(address: str, key: str, base_url: str, configured: settings.GatewaySettings) -> EmailMessage:
    letter = EmailMessage()
    letter["From"], letter["To"], letter["Date"] = configured.mail_from, address, formatdate(usegmt=True)
    letter["Message-ID"] = make_msgid(domain=parseaddr(configured.mail_from)[1].rpartition("@")[2])
    letter["Auto-Submitted"] = "auto-generated"
    letter["Subject"] = "Your whereat evaluation key"
    quota = f", for {configured.evaluation_per_day:,} requests a day" if configured.evaluation_per_day else ""
    letter.set_content(
        f"{key}\n\nThis key lasts {configured.evaluation_days} days{quota}. It replaces any earlier one.\n"
        f"Sign in with it to set up your agent: {base_url}/setup\n"
        "If you did not ask for it, you need do nothing.\n\n"
        f"The terms:\n\n{configured.signup_terms}\n"
    )
    return letter


def _send(letter: EmailMessage, url: str) -> None:
    try:
        server, tls = urlsplit(url), ssl.create_default_context()
        host, port = server.hostname or "", server.port or _PORTS[server.scheme]
        with (
            smtplib.SMTP_SSL(host, port, timeout=_MAIL_SECONDS, context=tls)
            if server.scheme == "smtps"
            else smtplib.SMTP(host, port, timeout=_MAIL_SECONDS)
        ) as smtp:
            if server.scheme == "smtp+starttls":
                smtp.starttls(context=tls)
            if server.username:
                smtp.login(unquote(server.username), unquote(server.password or ""))
            smtp.send_message(letter)
    except (OSError, ValueError) as error:
        raise WhereatError("unavailable", f"Cannot send mail: {error}.", "Check `smtp_url`.") from error
