"""The operations behind `Atlas`, one module for each subject."""
