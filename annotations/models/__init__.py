from annotations.models.campaigns import Campaign, Cover, Item, Task
from annotations.models.content import Collection, Pivot, Sentence
from annotations.models.controls import Control
from annotations.models.corpora import Corpus, Pair
from annotations.models.dictionary import DictionaryEntry
from annotations.models.imports import Import
from annotations.models.jobs import Job
from annotations.models.ledger import Event, Payment
from annotations.models.recordings import Recording
from annotations.models.studies import Stage, Study
from annotations.models.work import Answer, Assignment, Worker

from . import own_files, payouts, postings, ratings, screening, skips, speakers, tokens

__all__ = [
    "Answer",
    "Assignment",
    "Campaign",
    "Collection",
    "Control",
    "Corpus",
    "Cover",
    "DictionaryEntry",
    "Event",
    "Import",
    "Item",
    "Job",
    "Pair",
    "Payment",
    "Pivot",
    "Recording",
    "Sentence",
    "Stage",
    "Study",
    "Task",
    "Worker",
    "own_files",
    "payouts",
    "postings",
    "ratings",
    "screening",
    "skips",
    "speakers",
    "tokens",
]
