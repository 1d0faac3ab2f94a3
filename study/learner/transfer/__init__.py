"""One learner's progress as a whole: exporting it, importing it, and starting again."""
