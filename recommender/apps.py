from django.apps import AppConfig


class RecommenderConfig(AppConfig):
    name = "recommender"
    jobs = {
        "evaluate_recommender": "recommender.evaluation.report",
        "import_upload": "recommender.ingest.uploads",
        "train_recommender": "recommender.serve.jobs",
        "undo_import": "recommender.serve.jobs",
    }
