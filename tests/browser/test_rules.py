"""The phone's sentence rules beside the server's. The sentences are model-written."""

import json

from django.conf import settings

from annotations.kinds.sentences import SentenceField, problem_message, rules_for_phone
from annotations.lib.rules import Rules, check
from annotations.lib.text import clean
from tests.data import DATA

CASES = {
    ("hi", "Deva"): [
        *("", "।।", "कुत्ता", "A dog is running.", "एक लड़का PlayStation खेलता है", "दो 2 कुत्ते"),
        *("कुत्ता दौड़ा। बिल्ली भागी।", "कुत्ता दौड़ रहा है. बिल्ली भाग रही है.", "वह टी. वी. देख रहा है"),
        *("उसने कहा “रुको भाई। मत जाओ” और गया", "कुत्ता \u200d \u00ad", "क " * 51, "क" * 501),
    ],
    ("ur", "Arab"): [
        "ایک آدمی ٹی۔وی دیکھ رہا ہے۔",
        "وہ کہتا ہے کون ہو؟ پھر جاتا ہے",
        "کتا بھاگا۔ بلی سوئی۔",
    ],
    ("ru", "Cyrl"): ["Дети у школы им. Пушкина стоят.", "Собака быстро бежит. Кошка тихо спит."],
    ("en", "Latn"): ["Dr. Rao waves a hand.", "A man meets Prof. Rao there.", "एक dog", "I'm off"],
    ("zh", "Hans"): ["男孩在玩PlayStation", "狗跑", "A dog runs", "一只狗在跑。一只猫在跳。"],
    ("sat", "Olck Deva"): ["ᱥᱮᱛᱟ ᱫᱟᱹᱲ ᱠᱟᱱᱟᱭ", "सेता दाड़ कानाय", "seta dar kanay"],
}
ASK = """([texts, limits, data]) =>
    texts.map((value) => problemWith({value, dataset: {rules: limits}}, [], data))"""


def test_the_phone_says_what_the_server_would_and_refuses_nothing_more(phone):
    page = phone()
    page.add_script_tag(path=settings.BASE_DIR / "templates/static/work/rules.js")
    for (tag, script), texts in CASES.items():
        rules = Rules(**vars(Rules.for_script(script.split()[0])) | {"script": script})
        rules = Rules(**vars(rules) | {"allow_digits": False})
        real = [path for path in DATA.glob("hindi-captions/??.tsv") if tag in ("hi", "en")]
        cells = [cell for path in real for cell in path.read_text("utf-8").split("\t")]
        every = [*texts, *(line for cell in cells for line in cell.splitlines())]
        limits = SentenceField(rules, tag).widget.attrs["data-rules"]
        data = json.loads(json.dumps(rules_for_phone(rules)))
        for text, said in zip(every, page.evaluate(ASK, [every, limits, data]), strict=True):
            expected = [problem_message(each) for each in check(clean(text, tag), rules)]
            assert not said or said in expected, text
            if text in texts and tag != "zh":
                assert bool(said) == bool(expected), text
