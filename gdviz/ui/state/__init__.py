"""What the window knows: the document, the worker and playback."""
