"""Every job, by the name that is stored with it. To rename one, migrate the stored rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.module_loading import import_string

from annotations.actions.content import importing, undoing
from annotations.actions.corpora.dictionary import import_dictionary
from annotations.actions.training import evaluations
from annotations.forms import imports
from annotations.forms.dictionary import DictionaryUpload
from annotations.forms.fields import Form
from annotations.forms.tools import ReleaseCheck, SentenceCheck
from annotations.forms.training import Evaluation, NamedTraining, Scoring
from annotations.jobs import (
    campaigns,
    changes,
    dictionary,
    downloads,
    pairs,
    pivots,
    reports,
    studies,
    tools,
    training,
)
from annotations.models import Job

PAGES, TRAINING = Job.Lane.PAGES, Job.Lane.TRAINING


class Entry(NamedTuple):
    run: Callable[..., Any]  # takes `actor` and the job's arguments
    lane: str = Job.Lane.MAIN
    attempts: int = 3  # how often it is started, if its process dies each time
    form: type[Form] | None = None  # if it takes uploads


JOBS = {
    # Money that a person agreed to once is never committed a second time without them.
    "publish_hits": Entry(changes.publish, attempts=1),
    "launch_stages": Entry(studies.launch, attempts=1),
    "run_study": Entry(studies.agree, attempts=1),
    "lift_pay": Entry(changes.lift_pay, attempts=1),
    "replace_pivot": Entry(changes.replace, attempts=1),
    # Imports. The mturk package is above this one, so it is not imported in the usual way.
    "import_pivots": Entry(importing.import_pivots, form=imports.PivotsUpload),
    "import_sentences": Entry(importing.import_sentences, form=imports.SentencesUpload),
    "import_corpus": Entry(importing.import_corpus, form=imports.CorpusUpload),
    "import_controls": Entry(importing.import_controls, form=imports.ControlsUpload),
    "import_ratings": Entry(importing.import_ratings, form=imports.RatingsUpload),
    "import_dictionary": Entry(import_dictionary, form=DictionaryUpload),
    "import_batch": Entry(import_string("mturk.importing.import_batch"), form=imports.BatchUpload),
    "undo_import": Entry(undoing.undo),
    # Other changes
    "select_pivots": Entry(changes.select),
    "prepare_media": Entry(changes.prepare_media),
    "update_marketplace": Entry(changes.deliver),
    "sync_hits": Entry(changes.sync_now),
    "freeze_corpus": Entry(changes.freeze),
    "block_worker": Entry(changes.block),
    "erase_worker": Entry(changes.erase),
    # Tools
    "check_sentences": Entry(tools.check_sentences, form=SentenceCheck),
    "check_data": Entry(tools.check_data),
    "rebuild_release": Entry(tools.check_release, form=ReleaseCheck),
    "sample_size": Entry(tools.size),
    "sample_translations": Entry(downloads.translations),
    "build_report": Entry(reports.as_file),
    "score_captions": Entry(training.score, form=Scoring),
    # Models, which may take days
    "evaluate_mt": Entry(evaluations.evaluate, TRAINING, form=Evaluation),
    "train_captioner": Entry(training.train, TRAINING, form=NamedTraining),
    "generate_captions": Entry(training.generate, TRAINING),
    # The figures of pages
    "show_upload": Entry(pivots.look, PAGES, form=imports.PivotsUpload),
    "show_scores": Entry(pivots.tally, PAGES),
    "show_draft": Entry(campaigns.plan, PAGES),
    "show_study": Entry(studies.shown, PAGES),
    "show_lift_cost": Entry(campaigns.lift_cost, PAGES),
    "show_pairs": Entry(pairs.first_pairs, PAGES),
    "show_pairing": Entry(pairs.preview, PAGES),
    "show_dictionary": Entry(dictionary.shown, PAGES),
    "show_report": Entry(reports.shown, PAGES),
    "show_controls": Entry(reports.control_rows, PAGES),
    # Downloads
    "download_ranking": Entry(downloads.ranking, PAGES),
    "download_frames": Entry(downloads.frames, PAGES),
    "download_corpus": Entry(downloads.corpus, PAGES),
    "download_dictionary": Entry(downloads.dictionary, PAGES),
    "download_glosses": Entry(downloads.glosses, PAGES),
    "download_language": Entry(downloads.one_language, PAGES),
    "download_recordings": Entry(downloads.recordings, PAGES),
    "download_report": Entry(downloads.report, PAGES),
    "download_ratings": Entry(downloads.ratings, PAGES),
    "download_cards": Entry(downloads.cards, PAGES),
    "download_consents": Entry(downloads.consent_record, PAGES),
    "download_profiles": Entry(downloads.worker_profiles, PAGES),
    "download_answers": Entry(downloads.campaign_answers, PAGES),
}
