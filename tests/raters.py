"""Studies of every kind, and raters who answer them. All sentences here are model-written."""

from itertools import chain, cycle

from annotations.actions.content import ingest, selection
from annotations.actions.work import leases
from annotations.lib.text import tokens
from annotations.models import DictionaryEntry
from annotations.registry import KINDS
from tests import builders, voices


def add_sentences(collection, folder, language="hi", keys=None, **options):
    """Import one new sentence for each pivot; `options` are those of ingest.import_sentences."""
    keys = keys or collection.pivots.filter(frame="").order_by("key").values_list("key", flat=True)
    path = folder / "sentences.tsv"
    path.write_text("".join(f"{key}\t{builders.sentence(language)}\n" for key in keys))
    ingest.import_sentences(collection, path, language=language, **options)


def study(kind, collection, folder, lang="hi", **terms):
    """Give the collection what a campaign of this kind needs, and publish one."""
    if kind == "translate":
        selection.select(collection, top=2, hold_out=collection.pivots.count() - 2)
    elif kind == "rate":
        add_sentences(collection, folder, lang)
    elif kind == "rewrite":
        add_sentences(collection, folder, "en" if lang == "ta" else "ta")
        teach(terms.setdefault("source", "en" if lang == "ta" else "ta"), lang)
    elif kind == "transcribe":
        voices.fill(builders.publish(collection, lang, answer="speech"))
    elif kind != "describe":
        for system in ("old", "new"):
            add_sentences(collection, folder, lang, system=system)
    return builders.publish(collection, lang, task=kind, **terms)


def teach(source, target):
    """Give each word of the builders' sentences a meaning of its own, though not its true one."""
    words, meanings = (
        list(dict.fromkeys(tokens(" ".join(chain(*builders.WORDS[language])))))
        for language in (source, target)
    )
    DictionaryEntry.objects.bulk_create(
        DictionaryEntry(source_language=source, target_language=target, word=word, meaning=meaning)
        for word, meaning in zip(words, cycle(meanings))
    )


def honest(kind, slot, language="hi"):
    """A careful worker's inputs for one slot. They like system B better."""
    if kind == "rate":
        return {
            "score": next(iter(slot.control.expected.values()))
            if slot.control
            else item_score(slot)
        }
    if kind == "grade":
        return {"grade": 0 if slot.control else 1 + slot.item.pk % 3}
    if kind == "compare":
        if bool(slot.control) == slot.swapped:
            return {"left": 0, "right": 2, "better": 2}
        return {"left": 2, "right": 0, "better": -2}
    if kind == "rewrite":
        meanings = [word["meanings"][0] for word in slot.item.gloss if word["meanings"]]
        return {"certainty": "sure", "text": " ".join(reversed(meanings))}
    return {"text": builders.sentence(language)}


def item_score(slot):
    return 1 + slot.item.pk % 5


def slots(assignment):
    return KINDS[assignment.campaign.kind].slots(assignment.task, assignment.layout)


def inputs(assignment, answer=None):
    """A whole page's inputs. `answer(slot)` gives one slot's, or None to be honest there."""
    campaign = assignment.campaign
    return {
        f"{name}-{number}": str(value)
        for number, slot in enumerate(slots(assignment), 1)
        for name, value in (
            (answer and answer(slot)) or honest(campaign.kind, slot, campaign.language)
        ).items()
    }


def complete(campaign, who=None, answer=None):
    assignment = leases.take(campaign, who or builders.worker())
    return builders.submit(assignment, inputs(assignment, answer))


def fill(campaign, answer=None):
    return [complete(campaign, answer=answer) for _ in range(builders.open_places(campaign))]
