"""Made-up input: tiny GIFs, and sentences put together from model-written parts."""

import hashlib
import random
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

# Who, where, when and what is done, with a bar between the choices.
PARTS = {
    "en": (
        "A boy|A woman|An old man|A small dog|The girl|A black cat|A farmer|A tall man|A child|"
        "A brown horse|The teacher|A young singer|A monkey|The driver|A white rabbit|A baker",
        "is running|is dancing|jumps high|is eating|walks slowly|sits down|turns around|is waving|"
        "falls over|is sleeping|looks up|is playing|drinks water|stands still|is hiding|smiles",
        "in the park|near the river|on the road|under a tree|by the house|in a field|on a roof|"
        "at the market|beside a wall|in the kitchen|on the stairs|at the station|on a bridge|"
        "behind a car|inside a temple|along the beach",
        "at dawn|in the rain|after lunch|with a friend|at night|all alone|in bright sunlight|"
        "before a crowd|once again|for a moment|in the evening|without a sound|with great joy|"
        "in a hurry|on a cold day|while music plays",
    ),
    "hi": (
        "सुबह सवेरे|बारिश में|खाने के बाद|दोस्त के साथ|रात को|बिल्कुल अकेला|तेज़ धूप में|भीड़ के सामने|"
        "एक बार फिर|कुछ देर से|शाम के समय|बिना आवाज़ किए|बड़ी खुशी से|जल्दी जल्दी|ठंड के दिन|संगीत सुनकर",
        "एक लड़का|एक आदमी|बूढ़ा किसान|छोटा कुत्ता|एक बच्चा|काला घोड़ा|एक बंदर|लंबा युवक|सफ़ेद खरगोश|"
        "एक गायक|मोटा भालू|एक शिक्षक|भूरा हिरण|एक सिपाही|नन्हा हाथी|एक दुकानदार",
        "बगीचे में|नदी के पास|सड़क पर|पेड़ के नीचे|घर के बाहर|खेत में|छत पर|बाज़ार में|दीवार के पीछे|"
        "रसोई में|सीढ़ियों पर|स्टेशन पर|पुल के ऊपर|गाड़ी के आगे|मंदिर के अंदर|समुद्र किनारे",
        "दौड़ रहा है|नाच रहा है|कूद रहा है|फल खाता है|चल रहा है|बैठा हुआ है|घूम जाता है|सिर हिलाता है|"
        "गिर पड़ता है|सो रहा है|ऊपर देखता है|खेल रहा है|पानी पीता है|खड़ा है|छिप जाता है|आराम करता है",
    ),
    "ta": (
        "அதிகாலையில்|மழை பெய்யும்போது|சாப்பிட்ட பிறகு|நண்பனுடன்|இரவு நேரத்தில்|தனியாக|கடும் வெயிலில்|"
        "கூட்டத்தின் முன்|மீண்டும் ஒருமுறை|சிறிது நேரம்|மாலை வேளையில்|சத்தம் இல்லாமல்|மகிழ்ச்சியாக|"
        "அவசரமாக|குளிர் நாளில்|இசையைக் கேட்டு",
        "ஒரு நாய்|ஒரு பூனை|சிறிய குரங்கு|கருப்பு குதிரை|வெள்ளை முயல்|ஒரு மான்|ஒரு ஆடு|பெரிய யானை|"
        "குட்டி கரடி|ஒரு பசு|பச்சை கிளி|ஒரு அணில்|சின்ன குழந்தை|ஒரு வாத்து|அழகான மயில்|ஒரு கோழி",
        "பூங்காவில்|ஆற்றின் அருகே|சாலையில்|மரத்தின் கீழே|வீட்டின் வெளியே|வயலில்|கூரையின் மேல்|சந்தையில்|"
        "சுவரின் பின்னால்|சமையலறையில்|படிக்கட்டில்|ரயில் நிலையத்தில்|பாலத்தில்|வண்டியின் பக்கத்தில்|"
        "கோயிலின் உள்ளே|கடற்கரையில்",
        "ஓடுகிறது|ஆடுகிறது|குதிக்கிறது|பழம் சாப்பிடுகிறது|மெதுவாக நடக்கிறது|உட்காருகிறது|திரும்புகிறது|"
        "தலையை அசைக்கிறது|கீழே விழுகிறது|தூங்குகிறது|மேலே பார்க்கிறது|விளையாடுகிறது|"
        "தண்ணீர் குடிக்கிறது|நிற்கிறது|ஒளிந்து கொள்கிறது|ஓய்வெடுக்கிறது",
    ),
}
TGIF_PIVOTS, TGIF_THRICE = 102_068, 11_857  # with three descriptions, which makes 125,782 rows


def sentences(language: str, seed: object = 0) -> Iterator[str]:
    chance, parts = random.Random(f"{language} {seed}"), [p.split("|") for p in PARTS[language]]
    while True:
        yield " ".join(map(chance.choice, parts))


def write(path: Path, rows: Iterable[Iterable[object]], *header: list[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in chain(header, rows))
    return path


def catalogue(path: Path, language: str, pivots: int) -> Path:
    """In TGIF's shape. Its links lead nowhere, so nothing of it may be published."""
    texts = sentences(language)
    thrice = pivots * TGIF_THRICE // TGIF_PIVOTS if language == "en" else 0
    rows = (
        (f"https://gifs.invalid/{hashlib.sha256(b'%d' % n).hexdigest()}.gif", next(texts))
        for n in range(pivots)
        for _ in range(3 if n < thrice else 1)
    )
    return write(path, rows)


def gifs(folder: Path, size: int) -> Path:
    """Write GIFs 0.gif… to the folder's gifs/. Return their catalogue, with three rows for each."""
    from PIL import Image

    (folder / "gifs").mkdir()
    for n in range(size):
        first, *rest = (Image.new("P", (32, 24), (n % 256, n // 256, 80 * i)) for i in range(3))
        first.save(folder / "gifs" / f"{n}.gif", save_all=True, append_images=rest, loop=0)
    texts = sentences("en")
    return write(folder / "tgif.tsv", ((f"{n // 3}.gif", next(texts)) for n in range(3 * size)))
