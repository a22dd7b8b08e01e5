"""Dropping or correcting one sentence. The original stays, and so does its writer's pay."""

from dataclasses import replace

from django.db import transaction

from annotations.actions.content import descriptions
from annotations.forms.review import LONGEST_SENTENCE
from annotations.kinds.sentences import problem_message
from annotations.lib.errors import Refused
from annotations.lib.rules import Rules, check, loosened
from annotations.lib.text import clean
from annotations.models import Answer, Event, Sentence
from annotations.reports.quality.presets import preset


@transaction.atomic
def drop(sentence: Sentence, *, actor: str, reason: str = "") -> None:
    """Take it out of the data. The next publish_hits asks for its pivot again."""
    _retire(sentence, "sentence.dropped", actor, reason)
    Answer.objects.filter(sentences=sentence).update(dropped=True)
    _rescore(sentence)


@transaction.atomic
def correct(sentence: Sentence, text: str, *, actor: str) -> Sentence:
    text = clean(text, sentence.language)
    if not 0 < len(text) <= LONGEST_SENTENCE:
        raise Refused(
            f"Write a sentence of at most {LONGEST_SENTENCE} characters, or drop this one.",
            field="text",
        )
    if text == sentence.text:
        return sentence
    _check(sentence, text)
    _retire(sentence, "sentence.corrected", actor, "")
    revision = Sentence.objects.get(pk=sentence.pk)
    revision.pk, revision.text, revision.revises, revision.current = None, text, sentence, True
    revision.save()
    sentence.translations.update(source=revision)
    _rescore(revision)
    return revision


def _check(sentence: Sentence, text: str) -> None:
    """By the rules that its writer had. It may keep a fault that it had already."""
    if sentence.answer:
        rules = Rules(**sentence.answer.assignment.campaign.options["rules"])
    else:  # An import is only held to its script.
        rules = loosened(replace(preset(sentence.language).rules, min_length=1), text)
    if sentence.source:  # which decides its length and form
        rules = loosened(rules, sentence.source.text)
    had = {problem.code for problem in check(sentence.text, rules)}
    if new := [problem for problem in check(text, rules) if problem.code not in had]:
        raise Refused(" ".join(map(problem_message, new)), field="text")


def _rescore(sentence: Sentence) -> None:
    if sentence.pivot and sentence.origin == Sentence.Origin.IMPORT:
        descriptions.rescore(sentence.pivot.collection, {sentence.pivot.pk})


def _retire(sentence: Sentence, action: str, actor: str, reason: str) -> None:
    if not Sentence.objects.filter(pk=sentence.pk, current=True).update(current=False):
        raise Refused(f"Sentence {sentence.pk} has already been dropped or corrected.")
    sentence.current = False
    Event.objects.create(
        actor=actor,
        action=action,
        reason=f"Sentence {sentence.pk}. {reason}".strip(),
        assignment=sentence.answer.assignment if sentence.answer else None,
    )
