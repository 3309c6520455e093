from importlib import import_module

import pytest
from django.apps import apps

from travelsite.core.models import Job
from travelsite.core.work.jobs import run_waiting_jobs, start_job

JOBS = [job for app in apps.get_app_configs() for job in getattr(app, "jobs", {}).items()]
migration = import_module("travelsite.core.migrations.0003_job_names")


def test_every_name_is_unique_and_leads_to_its_function():
    assert len(dict(JOBS)) == len(JOBS)
    assert all(callable(getattr(import_module(module), name)) for name, module in JOBS)


def test_every_job_of_the_first_release_is_still_known():
    assert migration.MODULES_IN_0_1_0.keys() <= dict(JOBS).keys()


def test_a_job_that_waited_under_its_dotted_path_runs(live_db):
    Job.objects.create(title="Publish", function="curation.labelling.republish")
    migration.to_names(apps, None)
    run_waiting_jobs()
    assert Job.objects.get().status == "done"


def test_a_function_that_no_app_lists_is_not_queued(db):
    with pytest.raises(LookupError, match="not among"):
        start_job("Print", print)
