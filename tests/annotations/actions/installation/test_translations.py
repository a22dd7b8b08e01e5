import io

import pytest
from babel.messages.pofile import read_po, write_po
from django.core.management import CommandError
from django.utils.translation import gettext

from annotations.actions.installation import translations
from annotations.lib.errors import Refused
from annotations.lib.languages import resolve
from annotations.reports.installation import page_texts
from annotations.reports.installation.translations import as_csv, english_warning, untranslated

pytestmark = pytest.mark.usefixtures("db", "own_translations")


def save(language, texts):
    keys = {phrase.english: phrase.key for phrase in page_texts.phrases(language)}
    return translations.save(language, {keys[e]: text for e, text in texts.items()}, actor="test")


def says(language, english):
    with page_texts.speaking(resolve(language).tag):
        return gettext(english)


@pytest.mark.parametrize("language", ["hi", "ta", "fr", "it", "de", "es"])
def test_no_marked_string_lacks_a_shipped_translation(language):
    assert [phrase.english for phrase in untranslated(language)] == []


def test_strings_are_found_in_templates_and_code():
    found = {phrase.english for phrase in untranslated("sw", "describe")}
    assert {"Submit", "about %(minutes)s min", "Please write only one sentence."} <= found


def test_the_warning_names_what_is_left_and_how_to_translate_it():
    assert english_warning("Hindi") == english_warning("en-GB") == english_warning("fr-CA") == ""
    assert "translate_pages --lang sw" in english_warning("Swahili", "describe")


def test_only_a_campaigns_own_texts_are_asked_for():
    def left(kind, recruiter):
        return {phrase.english for phrase in untranslated("sw", kind, recruiter)}

    texts = {"Submit", "Examples", "Your translation", "Perfect", "Finish on %(site)s"}
    assert texts & left("describe", "link") == {"Submit", "Examples"}
    assert texts & left("rate", "prolific") == {"Submit", "Perfect", "Finish on %(site)s"}


def test_a_region_shares_its_languages_pages_but_another_script_does_not():
    assert says("fr-CA", "Submit") == "Envoyer"
    assert says("hi-Latn", "Examples") == "Examples"
    assert english_warning("hi-Latn")


def test_an_edit_shows_at_once_and_emptying_it_brings_back_the_shipped_text(own_translations):
    assert says("fr", "Submit") == "Envoyer"
    assert save("fr", {"Submit": "Valider", "Save": "Enregistrer"}) == 1
    assert says("fr", "Submit") == "Valider"
    assert "Enregistrer" not in (own_translations / "fr" / translations.EDITS).read_text("utf-8")
    assert save("fr", {"Submit": ""}) == 1
    assert says("fr", "Submit") == "Envoyer"


@pytest.mark.parametrize(
    "language", ["sw", "kfa", "qaa-Deva", "pt-BR", "sr-Cyrl-BA", "pa-Arab", "zh-Hant-TW"]
)
def test_any_language_can_be_translated(language):
    before = len(untranslated(language))
    save(language, {"Submit": "Tuma"})
    save(language, {"Save": "Hifadhi"})
    assert (says(language, "Submit"), len(untranslated(language))) == ("Tuma", before - 2)


@pytest.mark.parametrize("text", ["dakika", "dakika %(dakika)s", "<i>%(minutes)s</i>", "x" * 3000])
def test_one_faulty_text_saves_nothing(text):
    with pytest.raises(Refused, match="about"):
        save("sw", {"Submit": "Tuma", "about %(minutes)s min": text})
    assert says("sw", "Submit") == "Submit"


def test_a_po_file_goes_out_and_comes_back(crowd, tmp_path):
    path = tmp_path / "sw.po"
    crowd("translate_pages", "--lang", "sw", "--output", path)
    catalog = read_po(io.BytesIO(path.read_bytes()))
    catalog["Submit"].string = "Tuma"
    with path.open("wb") as file:
        write_po(file, catalog)
    with pytest.raises(CommandError, match="exists"):
        crowd("translate_pages", "--lang", "sw", "--output", path)
    with pytest.raises(CommandError, match="is for the language sw"):
        crowd("translate_pages", "--lang", "hi", "--import", path)

    assert "Changed 1 " in crowd("translate_pages", "--lang", "sw", "--import", path)[1]
    left = crowd("translate_pages", "--lang", "sw")[0].splitlines()
    assert "Save" in left
    assert "Submit" not in left


def test_importing_an_untouched_spreadsheet_changes_nothing(crowd, tmp_path):
    for language in ("hi", "fr"):
        path = tmp_path / f"{language}.csv"
        crowd("translate_pages", "--lang", language, "--output", path)
        assert "Changed 0 " in crowd("translate_pages", "--lang", language, "--import", path)[1]


def test_another_file_is_refused(crowd, tmp_path):
    (tmp_path / "other.csv").write_text("key,translation\na,b\n")
    with pytest.raises(CommandError, match="none of the worker pages"):
        crowd("translate_pages", "--lang", "sw", "--import", tmp_path / "other.csv")


def test_a_broken_file_leaves_the_pages_working(own_translations, caplog):
    assert says("fr", "Submit") == "Envoyer"
    (own_translations / "fr").mkdir(parents=True)
    (own_translations / "fr/mine.po").write_text("Submit = Valider")
    assert says("fr", "Submit") == "Envoyer"
    assert "mine.po" in caplog.text


def test_another_languages_sheet_is_refused_even_without_its_language_column(tmp_path):
    sheet = tmp_path / "pages.csv"
    for sheet_of, page, cause in [("hi", "ta", "script"), ("it", "es", "not read as Spanish")]:
        text = b"".join(as_csv(sheet_of)).decode()
        for content, said in [
            (text, "is the sheet for"),
            (text.replace(",language", ",x", 1), cause),
        ]:
            sheet.write_text(content)
            with pytest.raises(Refused, match=said):
                translations.import_file(page, sheet, actor="test")
    assert says("es", "Submit") == "Enviar"


def test_the_last_change_can_be_undone(crowd):
    save("fr", {"Submit": "Valider"})
    save("fr", {"Submit": "Partir", "Save": "Garder"})
    assert "Put back 2" in crowd("translate_pages", "--lang", "fr", "--undo")[1]
    assert (says("fr", "Submit"), says("fr", "Save")) == ("Valider", "Enregistrer")
    save("sw", {"Submit": "Tuma"})
    translations.undo("sw", actor="test")
    assert says("sw", "Submit") == "Submit"
