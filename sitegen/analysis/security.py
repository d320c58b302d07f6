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
    return _WIDE_BREAK.sub(" ", text.lower().replace("\u0307", "")).split()  # "İ" leaves a dot behind.


_MOST_WORDS_REMEMBERED = 200_000
_TO_PLAIN_WORDS = bytes.maketrans(
    (string.ascii_uppercase + string.punctuation).encode(),
    string.ascii_lowercase.encode() + b" " * len(string.punctuation),
)
# Whatever is neither ASCII nor a Latin or Cyrillic letter parts two words: "存在XSS问题", "«секрет»".
_WIDE_BREAK = re.compile(r"[^\x00-\x7fÀ-ɏЀ-ӿḀ-ỿ]+")
# A word of a script in which we know no security words: Greek, Armenian to Georgian, Ethiopic, Khmer.
_UNKNOWN_SCRIPT = re.compile(r"[\u0370-\u03ff\u0530-\u10ff\u1200-\u137f\u1780-\u17ff]{4}")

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
    as_root container_escap container_breakout code_execution without_auth no_auth missing_auth
    man_in_the_middle side_channel account_takeover user_enumerat
    безопасност* небезопасн* уязвим* атак* злоумышлен* инъекци* эксплойт* аутентифи* авториз*
    неавториз* пароль парол* секрет* шифров*
    привилеги* утечка_данных утечку_данных взлом* подделк* перехват_сесси
    вредонос* несанкционир* учётные_данные учетные_данные персональные_данные персональных_данных
    конфиденциальн* выполнение_произвольн выполнить_произвольн
    произвольный_код произвольного_кода обход_каталог
    отказ_в_обслуживании межсайтов* права_доступа прав_доступа контроль_доступа от_root
    безпек* вразлив* зловмисн* автентифі* ін_єкці шифрув*
    seguridad insegur* ataque* atacante* inyección inyeccion autentica* autoriza* contraseña*
    credencial* secreto* cifrado cifrar privilegio* suplanta* malicios* falsifica* código_arbitrario
    ejecución_remota ejecución_de_código denegación_de_servicio control_de_acceso datos_sensibles
    datos_personales información_sensible fuerza_bruta clave_privada clave_de_api texto_plano como_root
    segurança seguranca vulnerável vulneráve* injeção invasor* senha senhas credencia* segredo* criptograf*
    execução_remota negação_de_serviço controle_de_acesso dados_sensíveis dados_pessoais chave_privada
    sécurité securite vulnérab* faille failles attaqu* malveillant* authentifi* mot_de_passe mots_de_passe
    chiffrement usurp* déni_de_service
    code_arbitraire exécution_de_code données_sensibles données_personnelles
    contrôle_d_accès élévation_de_privil clé_privée injection_sql injection_de_command
    sicherheit* unsicher* schwachstelle* angreif* angriff* passwort* passwört* kennwort* zugangsdaten
    verschlüssel* unverschlüsselt* klartext* autorisier* unbefugt* rechteausweitung codeausführung schadcode
    einschleus* personenbezogen* als_root
    sicurezza insicur* attacc* malevol* credenzial*
    autorizza* crittograf* segreti dati_sensibili iniezione_sql
    beveiliging* kwetsba* aanval* wachtwoord* versleutel* onveilig*
    bezpieczeństw* podatnoś* podatny podatna atak* hasło
    hasła haseł uwierzyteln* autoryzac* szyfrow* wstrzykn*
    güvenlik* güvenliğ* güvensiz* zafiyet* saldır* şifre* parola* yetkisiz* yetkilendir* kimlik_doğrula
    bảo_mật lỗ_hổng tấn_công mật_khẩu xác_thực phân_quyền mã_hóa mã_độc
    keamanan kerentanan rentan serangan penyerang
    kata_sandi autentikasi otentikasi otorisasi enkripsi kredensial
    """,
    """
    漏洞 攻击 攻擊 恶意 越权 鉴权 认证 認證 授权 提权 密码 密钥 私钥 凭证 凭据 加密 伪造 篡改 跨站
    敏感信息 敏感数据 路径穿越 路径遍历 目录遍历 目录穿越 安全风险 安全问题 安全隐患 sql注入 命令注入 拒绝服务
    远程代码 任意代码 任意命令 任意文件 代码注入 未授权 明文 暴力破解
    劫持 后门 木马 逃逸 个人信息 访问控制 权限校验 脱敏
    惡意 越權 授權 提權 密碼 金鑰 密鑰 私鑰 憑證
    偽造 竄改 資安 安全風險 安全問題 敏感資 遠端程式碼 阻斷服務 個資
    セキュリティ 脆弱性 攻撃 悪意 認証 認可 パスワード 秘密鍵 暗号 改ざん なりすまし 漏洩 漏えい 機密
    インジェクション トラバーサル 権限昇格 個人情報 任意のコード
    任意コード 任意のコマンド 不正アクセス 平文 乗っ取
    総当たり 資格情報 アクセス制御 サービス拒否 クロスサイト シークレット root権限
    보안 취약 공격 악의 악성 인증 비밀번호 패스워드 암호
    인젝션 탈취 위조 변조 유출 개인정보 평문 시크릿 자격증명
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
    permiss* acesso vazamento* expost* jeton* autorisation* accès fuite* berechtigung* zugriff* datenschutz*
    permess* accesso uprawnie* wyciek* yetki* erişim* sızıntı* quyền rò_rỉ akses kebocoran
    """,
    "安全 注入 权限 權限 令牌 泄露 泄漏 绕过 隐私 登录 签名 権限 トークン ログイン 署名 サニタイズ"
    " 洩漏 繞過 隱私 登入 권한 토큰 로그인 노출 우회 인가",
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


def text_speaks_of_security(*texts: str) -> bool:
    """Whether running text does so."""
    return _TELLING.occur_in(texts)


def is_in_unknown_script(*texts: str) -> bool:
    """Whether our words cannot tell what the text is about."""
    return any(not text.isascii() and _UNKNOWN_SCRIPT.search(text) for text in texts)
