"""Finds secrets by the name that goes with them: in code, settings, tables or prose."""

import re
import string
from collections.abc import Iterator

from sitegen.analysis.redaction.patterns import Scan, Span, stands_in

# Finds values that are given to a name which speaks of a secret, in code, settings or prose.

_NAME_WORDS = ("pass", "pwd", "secret", "token", "key", "credential", "auth")
_BARE = r"""[^\s"'`,;<>()\[\]{}\\|\x80-\U0010ffff]"""
_REST_OF_VALUE = re.compile(f"{_BARE}*+")
# From the telling word of a name to the end of its value: `PASSWORD_PROD = "hunter2"`, `token: 3f9a`.
_ASSIGNMENT = re.compile(
    r"""
    (?P<word>(?i:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth))
    (?P<rest>(?:[_A-Z0-9-][\w-]{0,30}+)?)
    (?P<close>(?:\\?["'`]|\*\*)?[\])]?)
    (?P<sign>
        (?::[ ]?&?[\w\[\]]{1,20}|[ ]string)[ ]=[ ]           # past a type
        | [ ]?[=:][ ]?(?:[(\\]?\r?\n[ \t]{0,40}+|\()(?=[bru]?["'][^\n"']{1,2000}+["'](?![ ]?:))  # wrapped
        | [ \t]{0,40}+(?:[=!]==?|:=|=>|:-|=|:(?:\*\*)?|\|\||\?\?)[ \t]{0,40}+
        | [ ](?:is[ ]|or[ ])? | ,[ ]? | > | \(
    )
    (?:
        [bru]?(?P<quote>\\?["'`])(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){1,2000}+)(?:(?P=quote)|$)
        | (?P<bare>"""
    + _BARE
    + """{1,128}+)  # enough to judge it by
    )
    """,
    re.ASCII | re.VERBOSE,
)
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_-"
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# A name that ends in one of these tells something about a secret, and holds none: `password_file`.
_ABOUT = frozenset(
    """
    file path dir url uri endpoint name names type kind id ids length len size count limit field header env
    var label prefix suffix pattern regex re error message msg hint policy ttl expiry expires at time timeout
    mode method provider algorithm format param ref arn required enabled placeholder input reset usage budget
    """.split()  # noqa: SIM905
)
# The words that make a key a secret, unlike `cache_key`.
_SECRET_KEYS = (
    "api", "access", "secret", "private", "signing", "encryption", "master", "account", "auth", "license",
    "client", "app", "hmac", "aes", "jwt", "session", "service", "subscription", "shared",
)  # fmt: skip
# The name of a variable of the environment: "GITHUB_TOKEN".
_VARIABLE = re.compile(r"[A-Z]+(?:_[A-Z]+)+")
# Code that fetches a value: "config.apiKey", "self.token2", "req->pass", "*token".
_REFERENCE = re.compile(r"[*&!]?[A-Za-z_$][\w$]{0,30}(?:(?:\??\.|->|::)[A-Za-z_$][\w$]{0,40})+[!?]?|[*&]\w+")
# A name in code, which has a digit only at the end of a word: "savedPwd", "sha256_hex", "base64Token".
_IDENTIFIER = re.compile(r"_*+(?:[A-Za-z][a-z]++(?:64|256|32|512|8)?[_-]?|[A-Z]++_?|v\d)++")
# An expression, or a file and line: "a == b", "hash(x)", "auth.go:35".
_CODE = re.compile(r"[\s(\[]|=[^=]|\.[a-z]{1,4}(?::\d[\d,-]{0,20})?\Z")
_NAMES_A_SECRET = re.compile(r"pass|pwd|secret|token|key|hash", re.IGNORECASE)
_RANDOM = re.compile(r"(?=[A-Za-z+/]{0,40}\d)(?=\d{0,40}[A-Za-z])[A-Za-z0-9+/]{20}")
# Letters alone, with capitals where no name has them: "wJalrXUtnFEMIKMDENGbPxRf".
_SCRAMBLED = re.compile(r"(?=[A-Za-z+/]{20})(?:[A-Za-z+/]{0,12}?[A-Z][a-z][A-Z]){2}")
# Unlike the tokens of a parser: "dev-token", but not "#pop:2".
_TOKEN_LIKE = re.compile(r"\w[\w.~+/=:!@#$%^&*|-]{7,}")
_SHORTEST_TOKEN = 8
_LONG_VALUE = 120


def find_assigned(scan: Scan) -> Iterator[Span]:
    for word in _NAME_WORDS:
        if word in scan.folded:
            done = 0
            for match in scan.matches(word, _ASSIGNMENT):
                if match.start() >= done and (span := _Assignment(scan, match).secret()):
                    done = span.end
                    yield span


class _Assignment:
    """A name that speaks of a secret and what follows it, which may as well be code or prose."""

    def __init__(self, scan: Scan, match: re.Match[str]) -> None:
        self._text, self._match = scan.text, match
        before = scan.before(match.start(), 40)
        self._start = before[len(before.rstrip(_NAME_CHARACTERS)) :]
        self._margin = before.removesuffix(self._start).rpartition("\n")[2]
        self._name = self._start + match["word"] + match["rest"]
        self._sign = match["sign"].strip(" \t*")
        if self._sign.startswith(("=", ":")):
            self._sign = self._sign.rstrip(" \r\n(\\")
        self._value: str = match["quoted"] or match["bare"].rstrip(".:")
        if match["bare"] and self._margin.endswith(("?", "&")):
            self._value = self._value.partition("&")[0]

    def secret(self) -> Span | None:
        kind = self._kind()
        if kind is None or stands_in(self._value) or not self._holds_secret(kind):
            return None
        start = self._match.start("quoted" if self._match["quoted"] else "bare")
        end = start + len(self._value)
        if len(self._value) > _LONG_VALUE and (
            rest := self._match["bare"] and _REST_OF_VALUE.match(self._text, end)
        ):
            end = rest.end()
        return Span(start, end)

    def _kind(self) -> str | None:
        """What the name promises: a `password`, a `token`, or `maybe` either."""
        word = self._match["word"].lower()
        if _ABOUT.intersection(part.lower() for part in _NAME_PART.findall(self._match["rest"])[-1:]):
            return None
        if self._name.isupper() and self._match["rest"][:1].isalpha():
            return None  # "PASSED", "KEYWORD", "MAX_TOKENS"
        if word == "key":
            if (self._start or self._margin).lower().rstrip("_- ").endswith(_SECRET_KEYS):
                return "token"
            return "maybe" if self._name.isupper() or self._margin.endswith(("?", "&")) else None
        if word == "pass":
            named = self._start.lower().rstrip("_-").endswith(("db", "smtp", "mail", "admin", "user", "sql"))
            return "password" if named or (self._name.isupper() and self._start.endswith("_")) else "maybe"
        if word.startswith(("auth", "cred")):
            return "maybe"
        return "token" if word == "token" else "password"

    def _holds_secret(self, kind: str) -> bool:
        value, quote = self._value, self._match["quote"]
        is_call = self._next() in ("(", "[") and value.replace(".", "_").isidentifier()
        if not quote and (is_call or _REFERENCE.fullmatch(value)):
            return False
        if _VARIABLE.fullmatch(value) and (not quote or self._match["word"].upper() in value):
            return False
        if kind == "maybe":
            return self._sign not in ("", "is", "or", ",", "(") and bool(_RANDOM.match(value))
        if self._sign in ("", "is", ",", ">", "(") or quote == "`":
            return self._is_mentioned_secret()
        if quote:
            return self._is_literal_secret(kind)
        return self._sign not in ("or", "||", "??") and self._is_bare_secret(kind)

    def _is_mentioned_secret(self) -> bool:
        """Where nothing is assigned for sure: `--password hunter2`, "the token `3f9a...`", `<password>`."""
        value = self._value
        if self._sign == ">":
            return self._margin.endswith("<") and self._text.startswith("</", self._match.end())
        if self._sign == "," and not value[0].isalnum():
            return False
        if not self._match["quote"] and not (self._start.startswith("--") or _RANDOM.match(value)):
            return False
        return (
            len(value) >= 6 and _is_mixed(value) and not _REFERENCE.fullmatch(value) and not _is_code(value)
        )

    def _is_literal_secret(self, kind: str) -> bool:
        value = self._value
        if value != value.strip() or value[0] in ",;)]}.+":
            return False  # The quote closes a string that began before the name.
        if " " in value or not value.isascii():
            # A phrase can be a password, but is more often a label or a message.
            plain = kind == "password" and self._sign.endswith("=") and "password" not in value.lower()
            return plain or (kind == "password" and " " not in value and _is_mixed(value))
        return len(value) >= 3 if kind == "password" else bool(_TOKEN_LIKE.fullmatch(value))

    def _is_bare_secret(self, kind: str) -> bool:
        value, tight = self._value, self._match["sign"] in ("=", ":-")
        if self._match["close"] and not _RANDOM.match(value):
            return self._sign == ":" and len(value) >= 6 and _is_mixed(value) and not _is_code(value)
        if value.isdigit():
            return len(value) >= (4 if kind == "password" else 12)
        if _SCRAMBLED.match(value):
            return True
        if _is_mixed(value) and not _IDENTIFIER.fullmatch(value):
            return len(value) >= (5 if kind == "password" else _SHORTEST_TOKEN) and not _is_code(value)
        ends_line = self._next() in ("", "\n", "`", '"', "\\")
        if self._name.isupper() or self._start.startswith("--") or self._margin.endswith(("?", "&", ";")):
            return tight or (self._sign == ":" and ends_line)
        if tight:
            # As in a log or a shell, unless it is an argument: `connect(password=given)`, `token=new_token`.
            in_call = "(" in self._margin or self._next() in (")", ",")
            named_alike = value.lower().endswith((self._match["word"] + self._match["rest"]).lower())
            return not in_call and not named_alike and (kind == "password" or len(value) >= _SHORTEST_TOKEN)
        # A word alone on its line, as in YAML. A variable in code would be named for its use.
        alone = (
            ends_line and self._sign == ":" and not self._margin.strip(" \t-") and not self._name.istitle()
        )
        return kind == "password" and alone and not _NAMES_A_SECRET.search(value) and "_" not in value

    def _next(self) -> str:
        return self._text[self._match.end() : self._match.end() + 1]


def _is_mixed(value: str) -> bool:
    """Whether it has letters along with digits or signs, as words and numbers do not."""
    return any(map(str.isalpha, value)) and any(c.isdigit() or c in "!@#$%^" for c in value.rstrip("!"))


def _is_code(value: str) -> bool:
    return bool(_CODE.search(value) or _IDENTIFIER.fullmatch(value))


# Finds secrets that stand apart from their name: in a table, in a pair of fields, or after a label.

_WORDS = ("pass", "pwd", "secret", "token", "key")
# The end of a name that promises a secret: "PASSWORD", the "KEY" of "API_KEY", but not of "cache_key".
_NAME = (
    r"(?i:pass(?:word|wd|phrase)?|pwd|secret|token"
    r"|(?:(?<=api)|(?<=api.)|(?<=access.)|(?<=secret.)|(?<=private.)|(?<=signing.)|(?<=encryption.))key)"
)
_VALUE = r"(?P<value>[!#-&*-+\--:=?-Z^_a-z~]{3,400}+)"
_QUOTE = r"""(?:\\?["'`]|\*\*)?"""
# "name: DB_PASSWORD" above "value: hunter2", also in JSON and XML.
_PAIR = re.compile(rf"{_NAME}{_QUOTE},?\s{{1,80}}+{_QUOTE}(?i:value){_QUOTE} ?[:=] ?{_QUOTE}{_VALUE}")
# Where prose could stand as well: "| API_KEY | 3f9a... |", "Password：hunter2".
_BESIDE = re.compile(
    rf"{_NAME}{_QUOTE}(?: *+(?P<cell>\|)|：{_QUOTE}) *+{_QUOTE}{_VALUE}(?(cell){_QUOTE} *+\|)"
)
_OTHER_LABELS = (
    "密码|密碼|口令|密钥|密鑰|秘钥|令牌|パスワード|トークン|秘密鍵|APIキー|비밀번호|암호|토큰"
    "|пароль|токен|секрет|ключ|contraseña|contrasena|clave|senha|passwort|kennwort|mot de passe|hasło"
    "|wachtwoord|şifre|parola|mật khẩu|kata sandi"
)
_EACH_LABEL = _OTHER_LABELS.lower().split("|")
# "密码：hunter2", "**Пароль:** hunter2".
_LABELLED = re.compile(
    rf"(?i:{_OTHER_LABELS}){_QUOTE} ?[:：=＝|是为は](?:\*\*)? *+(?:{_QUOTE}|[「“«]){_VALUE}(?![(\[])"
)
# A file, a constant, a finding's id or a date: "auth.go:35", "TOKEN_V2", "SEC-012", "2026-03-05T10".
_NO_SECRET = re.compile(
    r".*\.[a-z]{1,5}(?::[\d-]+)?|[A-Z]+\d?(?:[_-][A-Z]*\d*)+|\d{4}-\d\d-.*|(?i:sha|aes|rsa|[hre]s)-?\d+.*"
)


def find_labelled(scan: Scan) -> Iterator[Span]:
    has_pairs, has_cells = "value" in scan.folded, "|" in scan.text or "：" in scan.text
    for word in _WORDS if has_pairs or has_cells else ():
        for match in scan.matches(word, _PAIR) if has_pairs else ():
            if not stands_in(match["value"]) and not _NO_SECRET.fullmatch(match["value"]):
                yield Span(*match.span("value"))
        yield from _unlike_words(scan.matches(word, _BESIDE)) if has_cells else ()
    lowered = scan.text.lower()
    if any(label in lowered for label in _EACH_LABEL):
        yield from _unlike_words(_LABELLED.finditer(scan.text))


def _unlike_words(matches: Iterator[re.Match[str]]) -> Iterator[Span]:
    for match in matches:
        value = match["value"].rstrip(".:*")
        is_mixed = any(map(str.isalpha, value)) and any(map(str.isdigit, value))
        if len(value) >= 6 and is_mixed and not stands_in(value) and not _NO_SECRET.fullmatch(value):
            yield Span(match.start("value"), match.start("value") + len(value))
