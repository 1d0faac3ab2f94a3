"""The study app: course, marking, progress and pages."""
