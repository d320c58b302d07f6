"""Tells whether a finding is about security. A miss can publish a weakness, so doubt counts as yes."""

import re
import string
from collections.abc import Iterable
from itertools import filterfalse

from sitegen.model import Claim


class _Words:
    """A vocabulary: whole words, stems that end in `*`, and phrases with `_` for each space."""

    def __init__(self, spaced: str, unspaced: str) -> None:
        entries = spaced.split()
        self._whole = frozenset(entry for entry in entries if entry.isalnum())
        self._stems = tuple(entry[:-1] for entry in entries if entry.endswith("*"))
        self._phrases: dict[str, list[str]] = {}  # By first word.
        for phrase in (entry.split("_") for entry in entries if "_" in entry):
            self._phrases.setdefault(phrase[0], []).append(" " + " ".join(phrase))
        # Chinese and Japanese put no space between words.
        self._unspaced = re.compile("|".join(unspaced.split()))
        # Nearly every word has been met before: it was harmless, or the start of these phrases.
        self._harmless: set[bytes] = set()
        self._starting: dict[bytes, list[str]] = {}

    def occur_in(self, texts: Iterable[str]) -> bool:
        if len(self._harmless) + len(self._starting) > _MOST_WORDS_REMEMBERED:
            self._harmless, self._starting = set(), {}
        plain = " ".join(texts).encode("utf-8", "replace").translate(_TO_PLAIN_WORDS)
        phrases: list[str] = []
        for word in filterfalse(self._harmless.__contains__, plain.split()):
            if word not in self._starting and self._learn(word):
                return True
            phrases += self._starting.get(word, ())
        text = plain.decode().lower() if phrases else ""
        likely = [phrase for phrase in set(phrases) if phrase.rpartition(" ")[2] in text]
        return bool(likely) and any(map((" " + " ".join(_words(text))).__contains__, likely))

    def _learn(self, word: bytes) -> bool:
        """Whether it holds an entry. If not, remember it."""
        parts = _words(word.decode())
        if self._unspaced.search(word.decode()) or any(
            part in self._whole or part.startswith(self._stems) for part in parts
        ):
            return True
        if phrases := [phrase for part in set(parts) for phrase in self._phrases.get(part, ())]:
            self._starting[word] = phrases
        else:
            self._harmless.add(word)
        return False


def _words(text: str) -> list[str]:
    return _WIDE_BREAK.sub(" ", text.lower()).split()


_MOST_WORDS_REMEMBERED = 200_000
_TO_PLAIN_WORDS = bytes.maketrans(
    (string.ascii_uppercase + string.punctuation).encode(),
    string.ascii_lowercase.encode() + b" " * len(string.punctuation),
)
# Whatever is neither ASCII nor a Latin or Cyrillic letter parts two words: "存在XSS问题", "«секрет»".
_WIDE_BREAK = re.compile(r"[^\x00-\x7fÀ-ɏЀ-ӿ]+")

# These tell of security wherever they stand.
_TELLING = _Words(
    """
    security insecur* vulnerab* exploit* attack* malicious* adversar* cwe owasp cve cvss ghsa
    xss csrf xsrf ssrf xxe rce idor sqli redos mitm toctou lfi ssti ddos cors csp hsts pii gdpr
    unauthenticated unauthori* authenticat* authoris* authoriz* authn authz credential* password* passwd
    secret secrets untrusted unsanit* spoof* forgery forged tamper* hijack* impersonat* exfiltrat* phishing
    clickjack* backdoor* malware encrypt* unencrypted decrypt* cryptograph* plaintext cleartext jwt oauth*
    sql_inject command_inject shell_inject code_inject prompt_inject html_inject script_inject
    header_inject log_inject template_inject argument_inject formula_inject csv_inject ldap_inject
    path_travers directory_travers zip_slip cross_site cross_tenant cross_origin open_redirect
    privilege_escal sandbox_escap prototype_pollut denial_of_service access_control brute_forc
    remote_code arbitrary_code arbitrary_file arbitrary_command buffer_overflow use_after_free
    api_key private_key access_token bearer_token session_token refresh_token session_fixation
    auth_bypass auth_check permission_check sensitive_data sensitive_info information_disclos
    information_leak personal_data supply_chain world_readable world_writable unsafe_deserial
    certificate_verif certificate_valid tls_verif ssl_verif shell_true constant_time mass_assign
    безопасност* небезопасн* уязвим* атак* злоумышлен* инъекци* эксплойт* аутентифи* авториз*
    неавториз* пароль парол* секрет* шифров* привилеги* утечка_данных
    seguridad insegur* ataque* atacante* inyección inyeccion autentica* autoriza* contraseña*
    credencial* secreto* cifrado cifrar privilegio* suplanta*
    """,
    """
    漏洞 攻击 攻擊 恶意 越权 鉴权 认证 認證 授权 提权 密码 密钥 私钥 凭证 凭据 加密 伪造 篡改 跨站
    敏感信息 敏感数据 路径穿越 路径遍历 目录遍历 目录穿越 安全风险 安全问题 安全隐患 sql注入 命令注入 拒绝服务
    セキュリティ 脆弱性 攻撃 悪意 認証 認可 パスワード 秘密鍵 暗号 改ざん なりすまし 漏洩 漏えい 機密
    インジェクション トラバーサル 権限昇格 個人情報
    """,
)
# These are common in ordinary prose, so they count only in a title, a category, a tag or a reviewer's name.
_SUGGESTIVE = _Words(
    """
    sec secure* auth inject* traversal sanitiz* sanitis* unescaped escaping permission* privileg* privacy
    private sensitive token tokens cookie* login acl rbac rls tls ssl crypto* hmac nonce md5 sha1 signature*
    sandbox* bypass* expose* exposure disclos* redact* unredacted dos eval pickle deserializ* innerhtml
    dangerouslysetinnerhtml allowlist* whitelist* symlink* admin tenant* overflow rate_limit any_user
    доступ* токен* утечк* экранир* permiso* privacidad acceso expuest* fuga
    """,
    "安全 注入 权限 權限 令牌 泄露 泄漏 绕过 隐私 登录 签名 権限 トークン ログイン 署名 サニタイズ",
)
_TAG_LABELS = ("tag", "categor", "type", "kind", "rule", "lens", "area")


def is_about_security(finding: Claim) -> bool:
    """Whether its category, tags, reviewer, title, text or the name of its report speak of security."""
    tags = (detail.text for detail in finding.details if detail.label.lower().startswith(_TAG_LABELS))
    labels = (finding.title, finding.category or "", finding.stated_id or "", *finding.agents, *tags)
    details = (text for detail in finding.details for text in (detail.label, detail.text))
    report = finding.origin.path.rpartition("/")[2]
    return _SUGGESTIVE.occur_in(labels) or _TELLING.occur_in(
        (*labels, report, finding.description, finding.suggestion, *details)
    )


def labels_name_security(*labels: str) -> bool:
    """Whether a title, category or name does so, with no text beside it."""
    return _SUGGESTIVE.occur_in(labels) or _TELLING.occur_in(labels)
