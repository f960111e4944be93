"""What runs in the background: the schedule of `serve`, and the heavy steps as Celery tasks."""
