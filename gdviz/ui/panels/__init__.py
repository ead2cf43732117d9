"""Panels draw the snapshot that they are given and report gestures."""
