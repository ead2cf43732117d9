"""Lessons: data files that set scenes, ask questions and quote numbers that the engine computes."""
