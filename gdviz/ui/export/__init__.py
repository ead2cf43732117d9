"""Pictures and animations, drawn by the panels themselves."""
