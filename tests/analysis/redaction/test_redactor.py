import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegen.analysis.redaction import Redactor
from sitegen.project.settings import Settings

# Made-up credentials are put together here, so that no scanner takes this file for a leak.
BODY = "Zq7Lw2Xv9Tn4Rb6Yc1Km8Pd3Hs5Gf0Ja7Ue2"
HEX = "3f9a0c1b2d4e5f60718293a4b5c6d7e8"
BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))
KEY_LINE = (BODY * 2)[:64]

TOKENS = [
    *(prefix + BODY for prefix in ("ghp_", "ghs_", "github_pat_", "AIza", "npm_", "hf_", "pypi-AgE")),
    *(prefix + BODY for prefix in ("sk-", "sk-proj-", "sk-ant-api03-", "sk_live_", "glpat-", "xoxb-12-")),
    "sk-" + "a" * 40,
    "sk-ant-" + "Ab3-dE5_fG7-hI9_jK1-lM2",
    "AKIA" + BODY[:16].upper(),
    f"SG.{BODY[:22]}.{BODY}",
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    f"123456789:AA{BODY}",
    f"dapi{HEX}",
]
# Each has its secret between « and ».
SECRETS = [
    "- name: SMTP_PASSWORD\n  value: «swordfish»",
    '{"name": "API_TOKEN", "value": "«a1b2c3d4»"}',
    '<add key="ApiKey" value="«a1b2c3d4»" />',
    f"| `STRIPE_API_KEY` | «{BODY}» |",
    "| **Password** | `«hunter22»` | staging |",
    "数据库密码：«hunter22»，请更换",
    "**Пароль:** «hunter22».",
    "Passwort: «hunter22»",
    "Password：«hunter22»",
    f'SIGNING_KEY = (\n    "«{BODY}»"\n)',
    'const password =\n  "«swordfish»";',
    rf"Found «github\_pat\_{BODY}» in a\_b",
    r"In a\_b, DB\_PASSWORD=«hunter22» is set",
    f"«{HEX}-us12»",
    "postgres://app:«hunter2»@db:5432/shop",
    "redis://:«p@ss»@cache",
    "amqp://app:«ab/cd»@queue",
    f"https://«{HEX}»@example.com/a.git",
    'password = "«swordfish»"',
    "password = '«correct horse battery»'",
    'DB_PASSWORD: str = "«hunter2»"',
    'var dbPassword string = "«hunter2»"',
    '{"client_secret": "«s3cr3t»", "id": 1}',
    r"{\"password\": \"«hunter2»\"}",
    'password = "«hunter2»',
    'password: "«пароль123»"',
    "'password' => '«hunter2»',",
    'config["password"] = "«hunter2»"',
    'if password == "«letmein»":',
    'setPassword("«hunter22»")',
    'os.getenv("DB_PASSWORD", "«hunter22»")',
    "process.env.JWT_SECRET || '«dev-secret»'",
    "${POSTGRES_PASSWORD:-«shop»}",
    "export API_TOKEN=«abcdefgh» && make",
    "PGPASSWORD=«swordfish» psql",
    "SMTP_PASS=«swordfish»",
    "SECRET_KEY_BASE=«" + HEX + "»",
    "aws_secret_access_key = «" + BODY + "/K7+»",
    f"STRIPE_KEY=«{HEX}»",
    f'"_auth": "«{BODY}»"',
    "db:\n  password: «swordfish»\n  port: 1",
    "**Password:** «hunter2!»",
    "with password=«swordfish» in the log",
    "password=«123456»",
    "password=«SuperSecretPass» client_id=1",
    "api_key=«abcdefghijkl»",
    'PASSWORD = "«OPEN_SESAME»"',
    "secret: «qWxZrTbNmKpLvYcHdGsF» here",
    f"API key: «{HEX}»",
    f"Cookie: session=«{HEX}»; theme=dark",
    f"API_TOKEN=«{HEX * 20}» make",
    "Server=db;Password=«swordfish»;Pooling=true",
    "https://example.com/?access_token=«abc123def456»&page=2",
    f"https://example.com/blob?sv=1&sig=«{BODY}%3D»",
    "deploy --password «hunter22» --now",
    "deploy --password=«swordfish» --now",
    "The password is `«hunter2!»`.",
    "<password>«swordfish»</password>",
    "curl -s -u ada:«hunter2» example.com",
    "mysql -u root -p«hunter2» shop",
    "Authorization: Basic «YWRhOmh1bnRlcg==»",
    f'headers = {{"x": "Bearer «{HEX}»"}}',
    f"X-Api-Key: «{HEX}»",
    f"https://hooks.slack.com/services/«T0000/B0000/{BODY}»",
]
ORDINARY = [
    "task-12-cron-service-and-its-scheduler",
    "sk-learn-model-selection-for-2026",
    "feat/risk-assessment-20260301120000",
    "commit 3f9a0c1b2d4e5f60718293a4b5c6d7e83f9a0c1b",
    "apiKey: string, baseURL: string",
    "apiKey: (config.apiKey ?? config['api-key'] ?? '')",
    "token = self.token2",
    "password = getpass()",
    "secret_settings=secret_settings\n",
    "(pattern, token, '#pop:2')",
    'token = "GITHUB_TOKEN", secret=APP_SECRET, password=new_password',
    "password = base64Value",
    "connect(password=password, token=auth_token)",
    "JSON.stringify({ password: savedPwd })",
    "usage: { inputTokens: 20, max_tokens: 4096 }, MAX_TOKENS=100000",
    'password_file = "secrets.txt"',
    'cache_key = "user_profile_v2_2026"',
    'password: "Password is required"',
    'fields = ["password", "email"]',
    'print("password: " + value + "!")',
    'elif token == "#pop:2":',
    "API_TOKEN=... PASSWORD=${DB_PASSWORD} SECRET=<yours> TOKEN=$GITHUB_TOKEN",
    'api_key = "your-key-here"',
    "`JWT_SECRET`: required in production",
    "Secret: the value is logged",
    "The token `auth.go:35` reads, and the secret `sha256`",
    "Tests PASSED: 12345, bypass=enabled, passed: true, credentials: 'include'",
    "Authorization: Bearer <token>, or a Bearer authentication-scheme",
    "http://localhost:3000/@scope/name and git@example.com:shop/app.git",
    "postgres://user:password@host and postgres://app:${PW}@host",
    f"Look for `{BEGIN}` and `{END}` in the logs.",
    "src/home/menu/index.ts, ./home/a/b, https://example.com/home/about",
    "GET /users/42/orders, /Users/:id, /home/index.html, /Users/Shared/x",
]
HOMES = {
    "/home/ada/shop/a.py": "~/shop/a.py",
    "in /Users/ada.l.": "in ~.",
    r"C:\Users\Ada Lovelace\shop": r"~\shop",
    r'"c:\\users\\ada\\shop"': r'"~\\shop"',
    "file:///C:/Users/ada/shop": "file://~/shop",
    "file:///home/ada/shop": "file://~/shop",
    "/mnt/c/Users/ada/shop": "~/shop",
    "cc -I/home/ada/include": "cc -I~/include",
    "PATH=/bin:/var/home/ada/bin": "PATH=/bin:~/bin",
    r"failed\n/home/ada/x": r"failed\n~/x",
    r"\/home\/ada\/x": r"~\/x",
    "?file=%2Fhome%2Fada%2Fx": "?file=~%2Fx",
    "见/home/李雷/x": "见~/x",
    "/home/ada/.claude/projects/-home-ada-shop/1.jsonl": "~/.claude/projects/~-shop/1.jsonl",
}


def redactor(*patterns):
    return Redactor(Settings.model_validate({"redact": {"patterns": patterns}}))


def unmarked(text):
    return text.replace("«", "").replace("»", "")


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("context", ["{}", "Uses `{}`.", "密钥{}泄露", r"a\n{}", "logs/{}/a.txt", "_{} "])
def test_a_token_is_known_by_its_shape(token, context):
    assert redactor().text(context.format(token)) == context.format("[redacted]")


@pytest.mark.parametrize("text", SECRETS)
def test_a_password_is_known_by_its_place(text):
    before, _, rest = text.partition("«")
    assert redactor().text(unmarked(text)) == f"{before}[redacted]{rest.partition('»')[2]}"


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays(text):
    assert redactor().text(text) == text


@pytest.mark.parametrize(("text", "expected"), HOMES.items())
def test_a_home_folder_becomes_a_tilde(text, expected):
    assert redactor().text(text) == expected


@pytest.mark.parametrize(
    "key",
    [
        f"{BEGIN}\n{KEY_LINE}\n{KEY_LINE}\nAb==\n{END}",
        f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{KEY_LINE}\n{END}",
        f"{BEGIN}\\n{KEY_LINE}\\nAb==\\n{END}",
        f'{BEGIN}\\n" +\n  "{KEY_LINE}\\n" +\n  "{END}',
        f"{BEGIN}\nMIIEow...\n{END}",
        f"{BEGIN}\n> {KEY_LINE}\n> {KEY_LINE[:20]}",
        f"{KEY_LINE}\nAb==\n{END}",
    ],
)
def test_a_private_key_goes_and_its_lines_stay(key):
    assert (
        redactor().text(f"Found:\n{key}\nin a.pem")
        == "Found:\n[redacted]" + "\n" * key.count("\n") + "\nin a.pem"
    )


def test_the_users_patterns_apply_and_each_removal_counts_once():
    subject = redactor(r"ACME-\d+", r"\bQ7\b", r"ghp_\w{5}", r"\b(?=x)")
    assert subject.text(f"ACME-12 x ghp_{BODY} /home/ada") == "[redacted] x [redacted] ~"
    assert subject.text("Q7") == "[redacted]"
    assert subject.count == 4


def test_patterns_that_overlap_leave_nothing_between_them():
    assert redactor("abcd", "cdef").text("abcdef") == "[redacted]"


def test_names_that_differed_still_do():
    subject = redactor(r"acme\d")
    first, second = subject.name("fix/acme1"), subject.name("fix/acme2")
    assert first != second
    assert first.startswith("fix/redacted-")
    assert subject.name(first) == first


PIECES = [
    *TOKENS,
    *map(unmarked, SECRETS),
    *ORDINARY,
    *HOMES,
    BEGIN,
    END,
    KEY_LINE,
    "\n",
    " ",
    '"',
    "red",
    "=",
]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_a_second_pass_changes_nothing_and_lines_hold(text):
    once = redactor("red", r"act\w+").text(text)
    again = redactor("red", r"act\w+")
    assert again.text(once) == once
    assert again.count == 0
    assert once.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "| Expired token | SEC-012 | high |",
        "| Default password | src/db2.py:31 |",
        "| token | sha256 of the body |",
        "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}",
        "- name: DB_PASSWORD\n  valueFrom:",
        "- name: CACHE_KEY\n  value: orders",
        "密码：未加密保存",
        "Ключ: user_id",
        'secret:\n  "name": 1',
    ],
)
def test_what_only_stands_near_a_secrets_name_stays(text):
    assert Redactor(Settings()).text(text) == text
