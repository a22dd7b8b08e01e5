"""Rows and answers for every tool. The words are model-written, and combined at random."""

import csv
import random
from pathlib import Path

HINDI = [
    "लंबा छोटा बूढ़ा मोटा दुबला थका भूखा शांत चंचल उदास जवान गोरा",
    "लड़का आदमी किसान कुत्ता बच्चा घोड़ा बंदर खिलाड़ी गायक सिपाही हाथी दुकानदार",
    "सुबह शाम अकेले चुपचाप धीरे अचानक लगातार दोबारा अब आज",
    "पुराने नए बड़े सुंदर खाली ऊँचे हरे सफ़ेद",
    "बगीचे घर पेड़ मंदिर तालाब खेत पुल बाज़ार स्कूल कमरे पहाड़ मैदान",
    "के",
    "पास पीछे सामने बाहर किनारे ऊपर",
    "दौड़ नाच कूद खा चल गा खेल घूम हँस सो देख गिर",
    "रहा",
    "है",
]
ENGLISH = [
    "a the one",
    "tall small old young tired happy quiet angry",
    "boy man woman dog child horse monkey singer",
    "runs dances jumps eats walks sings plays sleeps",
    "near behind beside inside outside",
    "the",
    "garden house tree temple pond field bridge market",
]


def sentence(places: list[str] = HINDI) -> str:
    return " ".join(random.choice(words.split()) for words in places)


def catalogue(path: Path, size: int) -> Path:
    """Write a CSV file with a pivot and its description in each row."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["gif", "description"])
        writer.writerows((f"clips/{n:07}.gif", sentence(ENGLISH)) for n in range(size))
    return path


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
