"""Celery's entry points. With no broker, `serve` repeats the same functions itself."""

from celery import shared_task

from annotations.actions import jobs, readings, sync


@shared_task(name="annotations.actions.sync.sync")
def run_sync() -> None:
    sync.sync()


@shared_task(name="annotations.actions.jobs.run_queued")
def run_queued() -> None:
    jobs.run_queued()


@shared_task(name="annotations.actions.readings.run_queued")
def run_readings() -> None:
    readings.run_queued()


@shared_task(name="annotations.actions.jobs.run_training")
def run_training() -> None:
    jobs.run_training()
