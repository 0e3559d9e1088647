"""The worker loop and the tasks that it runs."""
