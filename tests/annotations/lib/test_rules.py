import gzip
import json
from dataclasses import asdict

import pytest

from annotations.lib import presets
from annotations.lib.errors import Refused
from annotations.lib.rules import Problem, Rules, check
from annotations.lib.text import clean
from tests.data import DATA, ROOT, needs_data


def rules_of(tag):
    return presets.load(tag, [ROOT / "fixtures/languages"]).rules


def codes(text, tag, earlier=()):
    return [problem.code for problem in check(clean(text, tag), rules_of(tag), earlier)]


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("hi", "एक आदमी टी. वी. देख रहा है|"),
        ("hi", "एक लड़का skateboard चला रहा है।"),
        ("ta", "நாய் ஓடுகிறது."),
        ("en", "A man greets Mrs. Lee near a U.S. flag."),
        ("en", 'A girl shouts "Stop! Come back!" and then... she runs.'),
        ("de", "Ein Mann trägt ca. zehn Kisten in den 3. Stock."),
        ("ur", "ایک کتا گیند کے پیچھے بھاگ رہا ہے۔"),
        ("th", "สุนัขกำลังวิ่งไล่ลูกบอล"),
        ("zh", "小狗在追球。"),
        ("ja", "犬がボールを追いかけている。"),
        ("si", "ළමයා ක්\u200dරීඩා කරයි."),
        ("fa", "سگ دنبال توپ می\u200cدود."),
        ("haw", "Ke holo nei ka ʻīlio."),
        ("yo", "Ajá ń lé bọ́ọ̀lù."),
        ("uk", "Пес ловить м'яч."),
        ("am", "ውሻው፡ኳስ፡ያባርራል።"),
        ("my", "မိုးရွာနေပြီး၊ ကလေးတွေ ကစားနေကြတယ်။"),
        ("en", "The man's son yells 'Look out! A car!' at two girls."),
        ("en", "A soldier salutes Sgt. Ray at gate no. 4 today."),
        ("sv", "En flicka ropar ”Vänta! Kom hit!” Till sin hund."),
        ("da", "En dreng råber »Stop! Vent!« til bussen."),
        ("es", "Una mujer pregunta ¿quién es? y abre la puerta."),
        ("ja", "少年が『助けて！早く来て！』と叫んでいる。"),
        ("ko", "소년이 ‘안녕 친구야!’라고 크게 외친다."),
        ("hi", "एक लड़का 'रुक जाओ!' कहकर भाग रहा है।"),
        ("fi", "Pöydällä on hedelmiä, esim. omenoita ja päärynöitä."),
        ("sw", "Mgonjwa anaongea na Dkt. Juma hospitalini."),
        ("ru", "Автобус едет по ул. Мира под дождём."),
        ("kn", "ಆ ಕೋಣೆಯಲ್ಲಿ ಪ್ರೊ. ರಾವ್ ಪಾಠ ಮಾಡುತ್ತಿದ್ದಾರೆ."),
        ("ar", "يتحدث المريض مع د. أحمد في العيادة."),
        ("zh", "女孩在看YouTube。"),
        ("ko", "소년이 PlayStation을 한다."),
        ("tr", "Çocuklar oynuyor."),
        ("ja", "猫が寝る。"),
        ("es", "Un taxi cruza la Avda. Libertad de noche."),
        ("ru", "Дети стоят у школы им. Пушкина утром."),
        ("de", "Ein Bus hält in der Hauptstr. Ecke Markt."),
        ("en", "A girl sings Mamma Mia! On a small stage."),
        ("ta", "ஒரு பெண் எம். ஜி. ஆர். சிலையைப் பார்க்கிறாள்."),
        ("ur", "ایک آدمی ٹی۔وی دیکھ رہا ہے۔"),
        ("ar", "رجل يسأل أين أنت؟ ثم يمشي بعيدا"),
    ],
)
def test_honest_sentences_pass(tag, text):
    assert codes(text, tag) == []


@pytest.mark.parametrize(
    ("tag", "text", "code"),
    [
        ("hi", " ... \u200d 🙂", "empty"),
        ("hi", "kutta gend ke peeche bhaag raha hai", "script"),
        ("hi", "நாய் பந்தைத் துரத்தி ஓடுகிறது", "script"),
        ("en", "12 34 56 78", "script"),
        ("ur", "A dog runs after a ball.", "script"),
        ("hi", "कुत्ता और गेंद", "short"),
        ("zh", "A dog runs after the red ball 小狗在跑", "script"),
        ("fr", "Un chien", "short"),
        ("fa", "می\u200cدود", "short"),
        ("gn", "Oñembo'y", "short"),
        ("th", "สุนัข", "short"),
        ("zh", "小狗。", "short"),
        ("en", " ".join(f"w{n}" for n in range(51)), "long"),
        ("en", "a" * 100_000, "long"),
        ("en", "dog dog dog dog dog", "repetitive"),
        ("en", "a man has a dog. he runs", "sentences"),
        ("en", "The man's dog runs. The girls' cat sits.", "sentences"),
        ("en", 'A boy shouts "Go". A girl says "No".', "sentences"),
        ("de", "Ein Hund jagt einen Bus. Der Bus ist rot.", "sentences"),
        ("es", "¡Un perro corre! El gato duerme.", "sentences"),
        ("hi", "कुत्ता दौड़ रहा है. गेंद लाल है.", "sentences"),
        ("mr", "मुलगा धावत आहे. कुत्रा भुंकत आहे.", "sentences"),
        ("my", "မိုးရွာနေတယ်။ ကလေးတွေ ကစားနေကြတယ်။", "sentences"),
        ("hi", "कुत्ता दौड़ रहा है।गेंद लाल है।", "sentences"),
        ("ur", "کتا بھاگ رہا ہے۔ گیند لال ہے۔", "sentences"),
        ("zh", "小狗在追球。球是红色的。", "sentences"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(tag, text, code):
    assert codes(text, tag) == [code]


def test_a_repeat_is_not_hidden_by_case_or_punctuation():
    assert codes("a dog runs, fast!", "en", ["A dog runs fast."]) == ["repeat"]


def test_apostrophes_and_tone_marks_tell_sentences_apart():
    assert codes("Ọkọ̀ mi dé.", "yo", ["Ọkọ mi dé."]) == []
    assert codes("'O le ta'i lea.", "sm", ["'O le tai lea."]) == []


def test_digits_can_be_refused():
    assert check("२ कुत्ते दौड़ते हैं", Rules(script="Deva", allow_digits=False)) == [Problem("digits")]


def test_rules_survive_json():
    rules = rules_of("hi")
    assert Rules(**json.loads(json.dumps(asdict(rules)))) == rules


@pytest.mark.parametrize(
    "wrong", [{"min_length": "4"}, {"min_length": 99}, {"script": "Hindi"}, {"unit": "lines"}]
)
def test_impossible_rules_are_refused(wrong):
    with pytest.raises(Refused):
        Rules(**wrong)


@needs_data
@pytest.mark.parametrize(
    ("tag", "name", "least", "most"),
    [
        ("hi", "hindi-captions/hi.tsv", 0.014, 0.04),
        ("hi", "hindi-captions/en.tsv", 1, 1),
        ("en", "tgif/three-descriptions.tsv", 0, 0.005),
        ("ta", "parallel/tatoeba.tam-eng.tam", 0, 0.01),
        ("fr", "multi30k/val.fr.gz", 0, 0.005),
        ("de", "multi30k/val.de.gz", 0, 0.005),
    ],
)
def test_share_of_real_sentences_refused(tag, name, least, most):
    with (gzip.open if name.endswith(".gz") else open)(DATA / name, "rt", encoding="utf-8") as file:
        sentences = {clean(line.split("\t")[-1], tag) for line in file}
    rules = rules_of(tag)
    assert least <= sum(bool(check(s, rules)) for s in sentences) / len(sentences) <= most
