"""Mock exams: a seed gives a paper, and its answers give a result."""
