import pytest

from sitegen.analysis import security
from sitegen.analysis.security import is_about_security
from sitegen.model import Detail, Origin
from tests.support.records import finding


@pytest.mark.parametrize(
    "fields",
    [
        {"category": "Security"},
        {"agents": ("review-security",)},
        {"stated_id": "SEC-004"},
        {"origin": Origin(path="2026/security-audit.md")},
        {"details": (Detail(label="Tags", text="auth, api"),)},
        {"description": "This allows SQL-Injection through `q`."},
        {"description": "It is — sadly — a «path traversal»."},
        {"description": "存在SQL注入"},
        {"description": "An ATTACKER can send anything."},
        {"suggestion": "Rotate the API_KEY."},
        {"description": "页面存在XSS问题"},
        {"description": "これは脆弱性です"},
        {"description": "Здесь «Уязвимость»."},
        {"description": "La contraseña queda en el registro."},
        *(
            {"description": text}
            for text in (
                "The worker runs as root.",
                "Permite a execução remota de código.",
                "Le mot de passe reste dans le journal.",
                "Ein Angreifer liest fremde Daten.",
                "Manca un controllo di sicurezza.",
                "Hasło trafia do logów.",
                "GÜVENLİK sorunu var.",
                "Đây là một lỗ hổng.",
                "Ada kerentanan di sini.",
                "이 코드는 취약합니다",
                "可导致远程代码执行",
                "密碼寫在日誌裡",
                "Позволяет выполнить произвольный код.",
            )
        ),
    ],
)
def test_any_telling_field_is_enough(fields):
    assert is_about_security(finding("The form is wrong", **fields))


@pytest.mark.parametrize(
    "text", ["The parser drops a token.", "Use dependency injection.", "The SQL is slow.", "Автор забыл тест"]
)
def test_everyday_words_in_the_text_are_not(text):
    assert not is_about_security(finding("The author forgot the second case", description=text))


def test_a_suggestive_word_counts_in_the_title():
    assert is_about_security(finding("Token is kept too long"))


def test_a_word_that_was_harmless_once_can_still_start_a_phrase(monkeypatch):
    monkeypatch.setattr(security, "_MOST_WORDS_REMEMBERED", 2)
    texts = ["The path is wrong", "A path traversal", "The path is wrong"]
    assert [is_about_security(finding("Wrong", description=text)) for text in texts] == [False, True, False]
