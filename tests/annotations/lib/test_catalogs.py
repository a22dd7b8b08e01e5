import gettext
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils.translation import to_locale

from annotations.lib.catalogs import compile_catalogs, django_name
from annotations.lib.errors import Refused


@pytest.fixture
def build(tmp_path):
    def build(files, tag="fr"):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        compile_catalogs([tmp_path / "shipped", tmp_path / "user"], tmp_path / "out")
        with (tmp_path / "out" / to_locale(django_name(tag)) / "LC_MESSAGES/django.mo").open(
            "rb"
        ) as file:
            return gettext.GNUTranslations(file)

    return build


def entry(english, text):
    return f'msgid "{english}"\nmsgstr "{text}"\n\n'


def test_files_merge_and_the_user_wins(build):
    plural = 'msgid "task"\nmsgid_plural "tasks"\nmsgstr[0] "tâche"\nmsgstr[1] "tâches"\n'
    french = build(
        {
            "shipped/fr/work.po": entry("Start", "Commencer") + entry("Send", "Envoyer"),
            "shipped/fr/kinds.po": plural,
            "user/fr/mine.po": entry("Start", "Démarrer") + entry("Send", ""),
        }
    )
    assert [french.gettext("Start"), french.gettext("Send")] == ["Démarrer", "Envoyer"]
    assert [french.ngettext("task", "tasks", n) for n in (0, 2)] == ["tâche", "tâches"]


@pytest.mark.parametrize("tag", ["pt-BR", "pa-Arab", "zh-Hant-TW", "kfa"])
def test_django_finds_any_tag(build, tag):
    assert build({f"user/{tag}/a.po": entry("Start", "x")}, tag).gettext("Start") == "x"


@pytest.mark.parametrize("text", ["%(prix)s", "rien", "%(pay)s 5%", "<b>%(pay)s</b>"])
def test_a_string_that_would_break_its_page_stays_in_english(build, text):
    assert (
        build({"user/fr/a.po": entry("Pay %(pay)s", text)}).gettext("Pay %(pay)s") == "Pay %(pay)s"
    )


def test_quotes_cannot_end_an_attribute(build):
    assert build({"user/fr/a.po": entry("Start", r"\"Go\"")}).gettext("Start") == "“Go”"


def test_only_a_change_compiles_again(build, tmp_path):
    build({"user/fr/a.po": entry("Start", "Un")})
    compiled = tmp_path / "out/fr/LC_MESSAGES/django.mo"
    before = compiled.stat()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(build, [{}] * 4))
    assert compiled.stat().st_mtime_ns == before.st_mtime_ns
    assert build({"user/fr/a.po": entry("Start", "Deux")}).gettext("Start") == "Deux"


def test_a_broken_file_is_named(build):
    with pytest.raises(Refused, match=r"a\.po"):
        build({"user/fr/a.po": "Start = Commencer"})
